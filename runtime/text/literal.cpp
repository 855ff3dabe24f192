#include "runtime/text/literal.hpp"

#include <cmath>

namespace lazysparse::detail::text {
namespace {

template <class T>
T apply_operator(char symbol, T a, T b) {
  switch (symbol) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default: return a / b;
  }
}

}  // namespace

Literal whole_literal(std::int64_t value) {
  return {.value = static_cast<double>(value), .whole = value};
}

Literal real_literal(double value) {
  constexpr double largest_exact = 0x1p53;
  Literal literal{.value = value};
  if (value == std::trunc(value) && std::abs(value) <= largest_exact) {
    literal.whole = static_cast<std::int64_t>(value);
  }
  return literal;
}

std::optional<Literal> fold(std::string_view symbol, const Literal& a, const Literal& b) {
  if (symbol != "+" && symbol != "-" && symbol != "*" && symbol != "/") return std::nullopt;
  if (a.complex || b.complex) {
    return Literal{.value = apply_operator(symbol[0], a.value, b.value), .complex = true};
  }
  constexpr double safe_from_overflow = 0x1p63 - 0x1p13;
  Literal result = real_literal(apply_operator(symbol[0], a.value.real(), b.value.real()));
  if (a.whole && b.whole && symbol != "/" && std::abs(result.value.real()) < safe_from_overflow) {
    result.whole = apply_operator(symbol[0], *a.whole, *b.whole);
  }
  return result;
}

Literal negated(const Literal& a) {
  // Nothing here makes the most negative integer, the one without a negation.
  return {.value = a.complex ? -a.value : -a.value.real(),
          .whole = a.whole ? std::optional(-*a.whole) : std::nullopt,
          .complex = a.complex};
}

}  // namespace lazysparse::detail::text
