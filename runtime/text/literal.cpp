#include "runtime/text/literal.hpp"

#include <cmath>
#include <limits>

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

/// Nothing for a quotient, or if the result or its negation would overflow.
std::optional<std::int64_t> apply_exactly(char symbol, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  const bool fits = (symbol == '+' && !__builtin_add_overflow(a, b, &result)) ||
                    (symbol == '-' && !__builtin_sub_overflow(a, b, &result)) ||
                    (symbol == '*' && !__builtin_mul_overflow(a, b, &result));
  if (!fits || result == std::numeric_limits<std::int64_t>::min()) return std::nullopt;
  return result;
}

}  // namespace

Literal whole_literal(std::int64_t value) {
  return {.value = static_cast<double>(value), .whole = value};
}

Literal real_literal(double value) {
  Literal literal{.value = value};
  if (value == std::trunc(value) && std::abs(value) < first_inexact_whole) {
    literal.whole = static_cast<std::int64_t>(value);
  }
  return literal;
}

std::optional<Literal> fold(std::string_view symbol, const Literal& a, const Literal& b) {
  if (symbol != "+" && symbol != "-" && symbol != "*" && symbol != "/") return std::nullopt;
  if (a.complex || b.complex) {
    return Literal{.value = apply_operator(symbol[0], a.value, b.value), .complex = true};
  }
  const double rounded = apply_operator(symbol[0], a.value.real(), b.value.real());
  const auto exact =
      a.whole && b.whole ? apply_exactly(symbol[0], *a.whole, *b.whole) : std::nullopt;
  // Only the rounded result has the sign of a zero.
  return exact && *exact != 0 ? whole_literal(*exact) : real_literal(rounded);
}

Literal negated(const Literal& a) {
  // Nothing here makes the most negative integer, the one without a negation.
  return {.value = a.complex ? -a.value : -a.value.real(),
          .whole = a.whole ? std::optional(-*a.whole) : std::nullopt,
          .complex = a.complex};
}

}  // namespace lazysparse::detail::text
