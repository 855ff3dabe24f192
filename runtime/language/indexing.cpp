// Operations that address entries by index, or by their place among the stored ones.
#include <fmt/format.h>

#include <lazysparse/detail/structure_terms.hpp>
#include <lazysparse/errors.hpp>

#include "runtime/language/checks.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/trace.hpp"

namespace lazysparse::detail {
namespace {

void check_inside(std::string_view operation, const Term& indices, const Term& vector) {
  const std::int64_t largest = indices.node()->indices.largest;
  if (largest < vector.rows()) return;
  throw InputError(fmt::format(
      "{}: the index {} is outside {}.{}", operation, largest, described(vector),
      largest == vector.rows() ? " If the Indices are 1-based, give them {.base = 1}." : ""));
}

void check_permutation(const Term& order, std::int64_t size, std::string_view kind) {
  if (order.rows() != size) {
    throw ShapeError(
        fmt::format("permute: the order has {} indices, for {} {}.", order.rows(), size, kind));
  }
  if (!order.node()->indices.is_permutation) {
    throw InputError(fmt::format(
        "permute: the order is no permutation: it must hold each of 0 to {} once. To repeat or "
        "leave out entries, use gather.",
        size - 1));
  }
}

void check_count(std::string_view operation, const Term& values, std::int64_t needed,
                 std::string_view what) {
  if (values.rows() == needed) return;
  throw ShapeError(
      fmt::format("{}: {} values were given, for {} {}.", operation, values.rows(), needed, what));
}

/// A count that the expression may rely on in every run.
std::int64_t fixed_entries(std::string_view operation, const Term& matrix) {
  check_fixed_pattern(operation, matrix);
  return untyped::stored_entries(matrix);
}

/// The row and column indices that the matrix was built from, unless they were in CSR order.
std::vector<NodePtr> origin_of(const Term& matrix) {
  const Node& node = *matrix.node();
  return is_traced_argument(node) ? origin_of(Trace::example_of(node)) : node.origin;
}

}  // namespace

Term solve_triangular(const Term& matrix, const Term& rhs, bool lower) {
  return make_term({Op::solve_triangular, shape_of(rhs), {lower ? 1 : 0}}, {matrix, rhs});
}

namespace untyped {

Term gather(const Term& vector, const Term& indices) {
  check_inside("gather", indices, vector);
  return make_term({Op::gather, vector_shape(vector.element(), indices.rows())}, {vector, indices});
}

Term scatter_add(const Term& target, const Term& indices, const Term& values) {
  check_count("scatter_add", values, indices.rows(), "indices");
  check_inside("scatter_add", indices, target);
  return elementwise(Function::add,
                     {target, make_term({Op::scatter, shape_of(target)}, {values, indices})});
}

Term permute(const Term& vector, const Term& order) {
  check_permutation(order, vector.rows(), "entries");
  return gather(vector, order);
}

Term permute(const Term& matrix, const Term& row_order, const Term& col_order) {
  check_permutation(row_order, matrix.rows(), "rows");
  check_permutation(col_order, matrix.cols(), "columns");
  return make_term({Op::permute, shape_of(matrix)}, {matrix, row_order, col_order});
}

Term col(const Term& matrix, const Term& index) {
  check_column("col", matrix, index);
  return make_term({Op::col, vector_shape(matrix.element(), matrix.rows())}, {matrix, index});
}

Term with_col(const Term& matrix, const Term& index, const Term& column) {
  check_count("with_col", column, matrix.rows(), "rows");
  check_column("with_col", matrix, index);
  return make_term({Op::with_col, shape_of(matrix)}, {matrix, index, column});
}

Term values(const Term& matrix) {
  return make_term({Op::values, vector_shape(matrix.element(), fixed_entries("values", matrix))},
                   {matrix});
}

Term with_values(const Term& matrix, const Term& values) {
  if (values.rank() != Rank::scalar) {
    check_count("with_values", values, fixed_entries("with_values", matrix), "stored entries");
  }
  return make_term({Op::with_values, shape_of(matrix).with(values.element())}, {matrix, values});
}

Term assemble(const Term& matrix, const Term& values) {
  const std::vector<NodePtr> origin = origin_of(matrix);
  check_count("set_values or assemble", values,
              origin.empty() ? fixed_entries("assemble", matrix) : origin.front()->shape.rows,
              "entries that the matrix was built from, duplicates included");
  Term result = origin.empty() ? make_term({Op::with_values, shape_of(matrix)}, {matrix, values})
                               : make_term({Op::triplets, shape_of(matrix)},
                                           {Term(origin[0]), Term(origin[1]), values});
  result.node()->name = matrix.node()->name;
  return result;
}

}  // namespace untyped
}  // namespace lazysparse::detail
