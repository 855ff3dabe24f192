// Element-wise functions, products and transposes.
#include <fmt/format.h>

#include <algorithm>
#include <lazysparse/detail/structure_terms.hpp>
#include <lazysparse/errors.hpp>

#include "runtime/language/checks.hpp"
#include "runtime/language/linear_operator.hpp"

namespace lazysparse::detail::untyped {
namespace {

std::string written_as(Function function) {
  if (function == Function::multiply) return "hadamard";
  if (function == Function::divide || symbol_of(function).empty()) {
    return std::string(name_of(function));
  }
  return fmt::format("a {} b", symbol_of(function));
}

/// That of the operands which are not scalars, with the mixed ranks of a sum made dense.
Shape common_shape(Function function, const Terms& operands) {
  const Term* first = nullptr;
  Shape shape;
  for (const Term& operand : operands) {
    if (operand.rank() == Rank::scalar) continue;
    if (first == nullptr) shape = shape_of(*(first = &operand));
    if (operand.rows() != shape.rows || operand.cols() != shape.cols) {
      const bool flipped = operand.rows() == shape.cols && operand.cols() == shape.rows;
      throw ShapeError(fmt::format("{}: the operands must have one shape, but are {} and {}.{}",
                                   written_as(function), described(*first), described(operand),
                                   flipped ? " Did you mean to transpose one?" : ""));
    }
    if (operand.rank() == Rank::dense) shape.rank = Rank::dense;
  }
  return shape;
}

/// An array's, or else the widest of the scalars'.
Element common_element(Terms::const_iterator first, Terms::const_iterator last) {
  const auto weight = [](const Term& term) {
    return std::tuple(term.rank() != Rank::scalar, is_field_element(term.element()),
                      is_complex_element(term.element()), size_of(term.element()));
  };
  return std::ranges::max_element(first, last, {}, weight)->element();
}

/// A function that changes no entry. Like every other, it forgets the order that a matrix was built
/// in.
Term unchanged_by(Function function, const Term& operand) {
  const Node& node = *operand.node();
  const bool may_have_order =
      node.shape.rank == Rank::sparse && (is_traced_argument(node) || !node.origin.empty());
  return may_have_order ? make_term(map_operation(function, node.shape), {operand}) : operand;
}

}  // namespace

Term elementwise(Function function, std::initializer_list<Term> given) {
  Terms operands = given;
  const auto first_value = operands.begin() + (function == Function::where ? 1 : 0);
  const Element element = common_element(first_value, operands.end());
  const Shape shape = common_shape(function, operands).with(result_element(function, element));
  if ((function == Function::conj || function == Function::real) && !is_complex_element(element)) {
    return unchanged_by(function, operands.front());
  }
  for (auto operand = first_value; operand != operands.end(); ++operand) {
    if (operand->element() != element) *operand = cast(*operand, element);
  }
  for (Term& operand : operands) {
    if (operand.rank() == Rank::sparse && shape.rank == Rank::dense) operand = dense(operand);
  }
  if (function == Function::multiply && operands[0].rank() < operands[1].rank()) {
    std::swap(operands[0], operands[1]);  // the planner looks for a scaling's scalar there
  }
  return make_term(map_operation(function, shape), operands);
}

Term cast(const Term& operand, Element element) {
  if (operand.element() == element) return unchanged_by(Function::cast, operand);
  if (is_operator(operand)) return cast_operator(operand, element);
  return make_term(map_operation(Function::cast, shape_of(operand).with(element)), {operand});
}

Term multiply(const Term& left, const Term& right) {
  if (left.rank() == Rank::scalar || right.rank() == Rank::scalar) {
    return elementwise(Function::multiply, {left, right});
  }
  if (left.cols() == right.rows()) {
    const Shape shape = checked_shape("A * B", product_shape(shape_of(left), shape_of(right)));
    if (is_operator(left)) return apply_operator(left, right);
    return make_term({Op::product, shape}, {left, right});
  }
  const bool is_vector = right.rank() == Rank::vector;
  const char name = is_vector ? 'x' : 'B';
  std::string hint;
  if (left.rows() == right.rows()) {
    hint =
        fmt::format(" Did you mean {}(A) * {}?", is_operator(left) ? "adjoint" : "transpose", name);
  } else if (!is_vector && left.cols() == right.cols()) {
    hint = " Did you mean A * transpose(B)?";
  }
  throw ShapeError(fmt::format("A * {0}: A is {1}, so {0} needs {2} {3}, but it is {4}.{5}", name,
                               described(left), left.cols(), is_vector ? "entries" : "rows",
                               described(right), hint));
}

Term transpose(const Term& matrix) {
  if (is_operator(matrix)) return transposed_operator(matrix);
  return make_term({Op::transpose, shape_of(matrix).transposed()}, {matrix});
}

Term adjoint(const Term& matrix) {
  if (is_operator(matrix)) return adjoint_operator(matrix);
  return elementwise(Function::conj, {transpose(matrix)});
}

}  // namespace lazysparse::detail::untyped
