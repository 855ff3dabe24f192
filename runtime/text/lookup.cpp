#include "runtime/text/lookup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "runtime/io/messages.hpp"

namespace lazysparse::detail::text {
namespace {

constexpr std::array groups{algebra_operations, structure_operations, elementwise_operations,
                            reduction_operations, factory_operations};

/// Names from MATLAB and NumPy, which no misspelling explains.
constexpr auto foreign_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"inv", "solve(A, b)"},
    {"inverse", "solve(A, b)"},
    {"spsolve", "solve(A, b)"},
    {"I", "identity(n)"},
    {"eye", "identity(n)"},
    {"speye", "identity(n)"},
    {"ones", "constant(n, 1)"},
    {"rand", "random_uniform(n, seed)"},
    {"randn", "random_normal(n, seed)"},
    {"full", "dense(A)"},
    {"len", "x.size()"},
    {"length", "x.size()"},
    {"i", "1i"},
});

const Operation* operation_named(std::string_view name) {
  for (const auto group : groups) {
    for (const Operation& operation : group()) {
      if (operation.name == name) return &operation;
    }
  }
  return nullptr;
}

/// How to write what the word means elsewhere: in another language, or as a method or function.
std::string other_spelling(const std::string& word) {
  for (const auto& [name, usage] : foreign_names) {
    if (name == word) return fmt::format(" Did you mean {}?", usage);
  }
  for (const std::string& name : {word, "." + word, word.substr(word.starts_with('.') ? 1 : 0)}) {
    if (const Operation* found = operation_named(name)) {
      return fmt::format(" Did you mean {}?", found->usage);
    }
  }
  return {};
}

[[noreturn]] void reject_function(const Syntax& call, const Scope& scope) {
  if (scope.values.contains(call.word)) {
    throw Mistake(call.word_place,
                  fmt::format("{} is a value, not a function. A product needs its *, and "
                              "slice(...) takes parts.",
                              io::excerpt(call.word)));
  }
  std::vector<std::string_view> known;
  for (const auto group : groups) {
    for (const Operation& operation : group()) known.push_back(operation.name);
  }
  const std::string advice = other_spelling(call.word);
  throw Mistake(
      call.word_place,
      fmt::format("unknown {} {}.{}", call.word.starts_with('.') ? "method" : "function",
                  io::excerpt(call.word), advice.empty() ? suggestion(call.word, known) : advice));
}

}  // namespace

const Operation& find_operation(const Syntax& syntax, std::size_t arguments, const Scope& scope) {
  const Operation* operation = operation_named(syntax.word);
  if (operation == nullptr) reject_function(syntax, scope);
  std::string_view problem;
  if (arguments < operation->fewest_arguments) problem = "has too few arguments";
  if (arguments > operation->most_arguments) problem = "has too many arguments";
  if (syntax.type && operation->type == Operation::Type::none) problem = "takes no type";
  if (!syntax.type && operation->type == Operation::Type::required) problem = "needs a type";
  if (!problem.empty()) {
    throw Mistake(syntax.place,
                  fmt::format("{} {}. Write {}.", syntax.word, problem, operation->usage));
  }
  return *operation;
}

void reject_name(const Syntax& name, const Scope& scope) {
  std::vector<std::string_view> known;
  known.reserve(scope.values.size());
  for (const auto& entry : scope.values) known.push_back(entry.first);
  std::string advice = suggestion(name.word, known);
  if (advice.empty()) advice = other_spelling(name.word);
  if (advice.empty()) {
    advice = known.empty() ? " No input has been given a name."
                           : fmt::format(" The inputs are named {}.", fmt::join(known, ", "));
  }
  throw Mistake(name.word_place, fmt::format("unknown name {}.{}", io::excerpt(name.word), advice));
}

std::vector<std::vector<std::string_view>> function_names() {
  std::vector<std::vector<std::string_view>> names;
  for (const auto group : groups) {
    names.emplace_back();
    for (const Operation& operation : group()) {
      if (is_name(operation.name)) names.back().push_back(operation.name);
    }
  }
  return names;
}

}  // namespace lazysparse::detail::text
