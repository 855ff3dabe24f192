#include <fmt/format.h>

#include <lazysparse/detail/structure_terms.hpp>
#include <lazysparse/errors.hpp>

#include "runtime/language/checks.hpp"
#include "runtime/language/internal_terms.hpp"

namespace lazysparse::detail::untyped {
namespace {

Term magnitudes(const Term& operand) { return elementwise(Function::abs, {operand}); }

/// Of numbers that are not negative, so 0 if there are none.
Term largest(const Term& vector) {
  return vector.rows() == 0 ? reduce(Reduction::sum, vector) : reduce(Reduction::max, vector);
}

}  // namespace

Term reduce(Reduction reduction, const Term& operand) {
  const bool is_extreme = reduction == Reduction::min || reduction == Reduction::max;
  if (is_extreme && (operand.rows() == 0 || operand.cols() == 0)) {
    throw ShapeError(
        fmt::format("{}: {} has no entry to give.", name_of(reduction), described(operand)));
  }
  const Element element =
      reduction == Reduction::norm ? real_element(operand.element()) : operand.element();
  return make_term({Op::reduce, scalar_shape(element), {static_cast<std::int64_t>(reduction)}},
                   {operand});
}

Term dot(const Term& left, const Term& right) {
  if (left.rows() != right.rows()) {
    throw ShapeError(fmt::format("dot: the vectors must have one size, but have {} and {} entries.",
                                 left.rows(), right.rows()));
  }
  return reduce(Reduction::sum,
                elementwise(Function::multiply, {elementwise(Function::conj, {left}), right}));
}

Term norm1(const Term& operand) {
  if (operand.rank() == Rank::vector) return reduce(Reduction::sum, magnitudes(operand));
  return largest(col_sums(magnitudes(operand)));
}

Term norm_inf(const Term& operand) {
  const Term sizes = magnitudes(operand);
  return largest(operand.rank() == Rank::vector ? sizes : row_sums(sizes));
}

Term trace(const Term& matrix) { return reduce(Reduction::sum, diagonal(matrix)); }

Term row_sums(const Term& matrix) {
  return multiply(matrix, filled(Rank::vector, matrix.cols(), 1, constant(matrix.element(), 1)));
}

Term col_sums(const Term& matrix) { return row_sums(transpose(matrix)); }

}  // namespace lazysparse::detail::untyped
