#include "runtime/text/value_types.hpp"

#include <fmt/format.h>

#include <cmath>
#include <lazysparse/errors.hpp>

namespace lazysparse::detail::text {
namespace {

bool converts(const Value& value, Element target) {
  if (const auto* number = std::get_if<Literal>(&value)) {
    if (target == Element::i64) return number->whole.has_value();
    return number->complex ? is_complex_element(target) : is_field_element(target);
  }
  const Term& term = std::get<Term>(value);
  const bool widens = term.element() == io::field_element(is_single(target), false) ||
                      term.element() == Element::i64;
  return term.element() == target ||
         (term.rank() == Rank::scalar && is_field_element(target) && widens);
}

}  // namespace

Rank value_rank(const Value& value) {
  const auto* term = std::get_if<Term>(&value);
  return term != nullptr ? term->rank() : Rank::scalar;
}

Element value_element(const Value& value, Element fallback) {
  if (const auto* term = std::get_if<Term>(&value)) return term->element();
  return io::field_element(is_single(fallback), std::get<Literal>(value).complex);
}

std::optional<Element> shared_element(const Value& a, const Value& b, Element fallback) {
  const auto* left = std::get_if<Term>(&a);
  const auto* right = std::get_if<Term>(&b);
  if (left != nullptr && converts(b, left->element())) return left->element();
  if (right != nullptr && converts(a, right->element())) return right->element();
  for (const bool complex : {false, true}) {
    const Element element = io::field_element(is_single(fallback), complex);
    if (converts(a, element) && converts(b, element)) return element;
  }
  return std::nullopt;
}

void require_in_range(const Literal& number, Element element) {
  if (!is_single(element)) return;
  for (const double part : {number.value.real(), number.value.imag()}) {
    if (std::isfinite(part) && std::isinf(static_cast<float>(part))) {
      throw InputError(fmt::format("{} is outside the range of single precision.", part));
    }
  }
}

Term to_term(const Value& value, Element element) {
  const auto* number = std::get_if<Literal>(&value);
  if (number == nullptr) return std::get<Term>(value);
  require_in_range(*number, element);
  const Term term = element == Element::i64 && number->whole
                        ? untyped::integer(*number->whole)
                        : untyped::number(element, number->value);
  return number->name.empty() ? term : untyped::named(term, number->name);
}

std::string describe(const Value& value) {
  const auto* term = std::get_if<Term>(&value);
  if (term == nullptr) return std::get<Literal>(value).complex ? "a complex number" : "a number";
  if (term->rank() == Rank::scalar) return "a scalar";
  if (term->rank() == Rank::vector) return fmt::format("a vector of size {}", term->rows());
  return fmt::format("a {} {}x{} matrix", term->rank() == Rank::dense ? "dense" : "sparse",
                     term->rows(), term->cols());
}

}  // namespace lazysparse::detail::text
