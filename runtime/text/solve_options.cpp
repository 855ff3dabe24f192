#include "runtime/text/solve_options.hpp"

#include <fmt/format.h>

#include "runtime/text/call.hpp"

namespace lazysparse::detail::text {
namespace {

constexpr std::string_view wanted = "options such as {.method = cg, .tolerance = 1e-8}";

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

/// `setting` has the one argument that follows the equals sign.
using Setter = void (*)(SolveOptions&, const Syntax& word, const Call& setting);

constexpr auto setters = std::to_array<std::pair<std::string_view, Setter>>({
    {"method",
     [](SolveOptions& options, const Syntax& word, const Call&) {
       options.method = choose(word, word.place, "method", method_words);
     }},
    {"preconditioner",
     [](SolveOptions& options, const Syntax& word, const Call&) {
       options.preconditioner = choose(word, word.place, "preconditioner", preconditioner_words);
     }},
    {"tolerance",
     [](SolveOptions& options, const Syntax&, const Call& setting) {
       const Literal tolerance = setting.number(0);
       if (tolerance.complex) setting.reject(0, "a real number");
       options.tolerance = tolerance.value.real();
     }},
    {"max_iterations", [](SolveOptions& options, const Syntax&,
                          const Call& setting) { options.max_iterations = setting.whole(0); }},
});

}  // namespace

SolveOptions solve_options(const Call& call, std::size_t k) {
  SolveOptions options = call.scope().solve_options;
  if (k >= call.size()) return options;
  const Call list = call.items_of(k, wanted);
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Syntax* option = list[i].option;
    if (option == nullptr) list.reject(i, wanted);
    const Setter set = choose(*option, option->word_place, "option", setters);
    set(options, option->children.front(),
        Call(option->word, option->place, list[i].items, {}, call.scope()));
  }
  return options;
}

}  // namespace lazysparse::detail::text
