#include "runtime/c/bindings.hpp"

#include <fmt/format.h>

#include <functional>
#include <lazysparse/errors.hpp>
#include <set>
#include <utility>

#include "compiler/elements.hpp"
#include "runtime/io/elements.hpp"
#include "runtime/io/messages.hpp"
#include "runtime/text/build.hpp"
#include "runtime/views/view.hpp"
#include "runtime/views/watched_memory.hpp"

namespace lazysparse::detail::c {
namespace {

void collect_names(const text::Syntax& syntax, std::set<std::string_view>& names) {
  if (syntax.kind == text::Syntax::Kind::name) names.insert(syntax.word);
  for (const text::Syntax& child : syntax.children) collect_names(child, names);
}

/// Of identity(n) and the like. Names that the formula does not use have no say.
Element default_element(const text::Formula& formula, const text::Scope& scope) {
  std::set<std::string_view> used;
  collect_names(formula.root, used);
  bool any_single = false;
  bool any_double = false;
  bool any_complex = formula.has_imaginary_number;
  for (const auto& [name, value] : scope.values) {
    if (!used.contains(name)) continue;
    if (const auto* array = std::get_if<untyped::Term>(&value)) {
      if (!is_field_element(array->element())) continue;
      (is_single(array->element()) ? any_single : any_double) = true;
      any_complex |= is_complex_element(array->element());
    } else {
      any_complex |= std::get<text::Literal>(value).complex;
    }
  }
  return io::field_element(any_single && !any_double, any_complex);
}

std::array<std::vector<std::int64_t>, 2> pattern_of(const untyped::Term& matrix) {
  std::array<std::vector<std::int64_t>, 2> pattern;
  untyped::read_pattern(matrix, pattern[0], pattern[1]);
  return pattern;
}

}  // namespace

void Bindings::bind(std::string_view name, Meaning meaning) {
  meanings_.insert_or_assign(std::string(name), std::move(meaning));
}

const Array& Bindings::array(std::string_view name) const {
  const auto found = meanings_.find(name);
  if (found == meanings_.end()) {
    std::vector<std::string_view> known;
    known.reserve(meanings_.size());
    for (const auto& entry : meanings_) known.push_back(entry.first);
    throw InputError(fmt::format("no array is bound to the name {}.{}", io::excerpt(name),
                                 text::suggestion(name, known)));
  }
  if (const auto* bound = std::get_if<Array>(&found->second)) return *bound;
  const bool is_number = std::holds_alternative<text::Literal>(found->second);
  throw InputError(fmt::format("{} is {}, not an array of yours.", io::excerpt(name),
                               is_number ? "a number" : "kept by the context"));
}

void Bindings::drop_overwritten(std::span<const std::byte> values, const untyped::Term& matrix,
                                bool by_columns) {
  const View::Layout order = by_columns ? View::Layout::transposed : View::Layout::direct;
  std::erase_if(meanings_, [&](const auto& entry) {
    const auto* bound = std::get_if<Array>(&entry.second);
    if (bound == nullptr || !overlap(bound->view->window->reach(), values)) return false;
    const untyped::Term old = untyped::reading(*bound->view);
    return old.rank() == Rank::sparse &&
           (bound->view->layout != order || pattern_of(old) != pattern_of(matrix));
  });
}

untyped::Term Bindings::build(const text::Formula& formula) const {
  text::Scope scope;
  for (const auto& [name, meaning] : meanings_) {
    if (const auto* number = std::get_if<text::Literal>(&meaning)) {
      scope.values.emplace(name, *number);
    } else if (const auto* kept = std::get_if<untyped::Term>(&meaning)) {
      scope.values.emplace(name, *kept);
    } else {
      scope.values.emplace(name, untyped::reading(*std::get<Array>(meaning).view, name));
    }
  }
  scope.element = default_element(formula, scope);
  return text::build(formula, scope);
}

}  // namespace lazysparse::detail::c
