#include "runtime/text/solve_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/text/call.hpp"

namespace lazysparse::detail::text {
namespace {

template <class Choice, std::size_t N>
Choice choose(const Syntax& word, Place place, std::string_view what,
              const std::array<std::pair<std::string_view, Choice>, N>& choices) {
  std::vector<std::string_view> known;
  for (const auto& [name, choice] : choices) {
    if (name == word.word && word.kind != Syntax::Kind::call) return choice;
    known.push_back(name);
  }
  throw Mistake(place, fmt::format("unknown {}; the choices are {}.{}", what,
                                   fmt::join(known, ", "), suggestion(word.word, known)));
}

double real_number(const Call& setting) {
  const Literal number = setting.number(0);
  if (number.complex) setting.reject(0, "a real number");
  return number.value.real();
}

Term columns(const Call& setting) {
  const bool is_dense = setting[0].value && value_rank(*setting[0].value) == Rank::dense;
  return is_dense ? setting.dense(0) : setting.vector(0);
}

/// `setting` has the one argument that follows the equals sign.
template <class Options>
using Setter =
    std::pair<std::string_view, void (*)(Options&, const Syntax& word, const Call& setting)>;

constexpr auto set_method = [](auto& options, const Syntax& word, const Call&) {
  options.method = choose(word, word.place, "method", method_words);
};
constexpr auto set_max_iterations = [](auto& options, const Syntax&, const Call& setting) {
  options.max_iterations = setting.whole(0);
};
constexpr auto set_initial_guess = [](auto& options, const Syntax&, const Call& setting) {
  options.initial_guess.term = columns(setting);
};
constexpr auto set_approximate_inverse = [](auto& options, const Syntax&, const Call& setting) {
  options.approximate_inverse.term = setting.matrix(0);
};

constexpr auto solve_setters = std::to_array<Setter<SolveOptions>>({
    {"method", set_method},
    {"preconditioner",
     [](SolveOptions& options, const Syntax& word, const Call&) {
       options.preconditioner = choose(word, word.place, "preconditioner", preconditioner_words);
     }},
    {"tolerance", [](SolveOptions& options, const Syntax&,
                     const Call& setting) { options.tolerance = real_number(setting); }},
    {"max_iterations", set_max_iterations},
    {"initial_guess", set_initial_guess},
    {"null_space", [](SolveOptions& options, const Syntax&,
                      const Call& setting) { options.null_space.term = columns(setting); }},
    {"assume",
     [](SolveOptions& options, const Syntax& word, const Call&) {
       options.assume = choose(word, word.place, "property", property_words);
     }},
    {"block_size", [](SolveOptions& options, const Syntax&, const Call& setting) { options.block_size = setting.whole(0); }},
    {"restart", [](SolveOptions& options, const Syntax&, const Call& setting) { options.restart = setting.whole(0); }},
    {"approximate_inverse", set_approximate_inverse},
    {"check",
     [](SolveOptions& options, const Syntax& word, const Call&) {
       constexpr auto words =
           std::to_array<std::pair<std::string_view, bool>>({{"true", true}, {"false", false}});
       options.check = choose(word, word.place, "truth value", words);
     }},
});

constexpr auto lstsq_setters = std::to_array<Setter<LstsqOptions>>({
    {"method", set_method},
    {"damping", [](LstsqOptions& options, const Syntax&,
                   const Call& setting) { options.damping = real_number(setting); }},
    {"rank_tolerance", [](LstsqOptions& options, const Syntax&,
                          const Call& setting) { options.rank_tolerance = real_number(setting); }},
    {"max_iterations", set_max_iterations},
    {"initial_guess", set_initial_guess},
    {"approximate_inverse", set_approximate_inverse},
});

template <class Options, std::size_t N>
Options changed(Options options, const Call& call, std::size_t k, std::string_view wanted,
                const std::array<Setter<Options>, N>& setters) {
  if (k >= call.size()) return options;
  const Call list = call.items_of(k, wanted);
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Syntax* option = list[i].option;
    if (option == nullptr) list.reject(i, wanted);
    const auto set = choose(*option, option->word_place, "option", setters);
    set(options, option->children.front(),
        Call(option->word, option->place, list[i].items, {}, call.scope()));
  }
  return options;
}

}  // namespace

bool takes_an_array(std::string_view option) {
  return option == "initial_guess" || option == "null_space" || option == "approximate_inverse";
}

SolveOptions solve_options(const Call& call, std::size_t k) {
  return changed(call.scope().solve_options, call, k,
                 "options such as {.method = cg, .tolerance = 1e-8}", solve_setters);
}

LstsqOptions lstsq_options(const Call& call, std::size_t k) {
  return changed(call.scope().lstsq_options, call, k, "options such as {.damping = 0.1}",
                 lstsq_setters);
}

void set_for_both(Scope& scope, const Syntax& word, const Call& setting) {
  const auto set_among = [&](auto& options, const auto& setters) {
    for (const auto& [name, set] : setters) {
      if (name == setting.name()) set(options, word, setting);
    }
  };
  set_among(scope.solve_options, solve_setters);
  set_among(scope.lstsq_options, lstsq_setters);
}

}  // namespace lazysparse::detail::text
