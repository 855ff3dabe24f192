#include "runtime/text/skipped_zeros.hpp"

#include <algorithm>
#include <limits>

#include "runtime/text/value_types.hpp"

namespace lazysparse::detail::text {
namespace {

/// What an operand is at such a place. NaN, which decides nothing, if that is unknown or complex.
double at_a_gap(const Value& operand) {
  if (value_rank(operand) == Rank::sparse) return 0;
  const auto* number = std::get_if<Literal>(&operand);
  return number != nullptr && !number->complex ? number->value.real()
                                               : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

bool keeps_zeros(Function function, std::span<const Value> operands) {
  const double a = at_a_gap(operands.front());
  const double b = at_a_gap(operands.back());
  switch (function) {
    case Function::abs:
    case Function::sign:
    case Function::sqrt:
    case Function::sin:
    case Function::conj:
    case Function::real:
    case Function::imag:
    case Function::multiply:
    case Function::logical_and: return true;
    case Function::divide: return value_rank(operands.back()) == Rank::scalar;
    case Function::pow:
    case Function::atan2: return a == 0 && b > 0;
    case Function::min: return a >= 0 && b >= 0;
    case Function::max: return a <= 0 && b <= 0;
    case Function::less: return a >= b;
    case Function::less_equal: return a > b;
    case Function::equal: return a < b || a > b;
    case Function::not_equal:
    case Function::logical_or: return a == b;
    case Function::where: return b == 0 && (a == 0 || at_a_gap(operands[1]) == 0);
    default: return false;
  }
}

}  // namespace lazysparse::detail::text
