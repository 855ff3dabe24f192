// <lazysparse/algebra.hpp> and <lazysparse/solve.hpp> as text.
#include <array>
#include <lazysparse/solve.hpp>

#include "runtime/text/operations.hpp"
#include "runtime/text/solve_options.hpp"

namespace lazysparse::detail::text {
namespace {

/// Arithmetic on numbers alone gives a number, which can be a size or meet any element type.
std::optional<Literal> folded(const Call& call, const Value& a, const Value& b) {
  const auto* left = std::get_if<Literal>(&a);
  const auto* right = std::get_if<Literal>(&b);
  return left != nullptr && right != nullptr ? fold(call.name(), *left, *right) : std::nullopt;
}

Value with_sign(const Call& call) {
  const Value operand = call.value(0);
  call.require(Need::numbers, value_element(operand, call.type()));
  const bool is_plus = call.name() == "+";
  if (const auto* number = std::get_if<Literal>(&operand))
    return is_plus ? *number : negated(*number);
  const Term& term = std::get<Term>(operand);
  return is_plus ? in_csr_order(term) : untyped::elementwise(Function::negate, {term});
}

template <Function F>
Value add_or_subtract(const Call& call) {
  if (call.size() == 1) return with_sign(call);
  const Value a = call.value(0);
  const Value b = call.value(1);
  if (auto number = folded(call, a, b)) return *number;
  const Rank left = value_rank(a);
  const Rank right = value_rank(b);
  if (is_matrix_rank(left) && is_matrix_rank(right)) {
    call.require(Need::numbers, call.shared(a, b));
    return untyped::elementwise(F, {std::get<Term>(a), std::get<Term>(b)});
  }
  if ((left == Rank::sparse && !is_sparse_column(a) && right == Rank::scalar) ||
      (right == Rank::sparse && !is_sparse_column(b) && left == Rank::scalar)) {
    call.fail("only a matrix adds to a sparse matrix. Did you mean s * identity(A.rows())?");
  }
  return map_pair(call, F, Need::numbers);
}

Value build_product(const Call& call) {
  const Value a = call.value(0);
  const Value b = call.value(1);
  if (auto number = folded(call, a, b)) return *number;
  if (value_rank(a) == Rank::scalar || value_rank(b) == Rank::scalar) {
    return map_pair(call, Function::multiply, Need::numbers);
  }
  if (value_rank(a) == Rank::vector) {
    call.fail(
        "a vector cannot be the left factor. Use dot(x, y), hadamard(x, y) or transpose(A) * x.");
  }
  call.require(Need::field, call.shared(a, b));
  return untyped::multiply(std::get<Term>(a), std::get<Term>(b));
}

Value build_quotient(const Call& call) {
  const Value divisor = call.value(1);
  if (auto number = folded(call, call.value(0), divisor)) return *number;
  if (value_rank(divisor) != Rank::scalar) {
    call.reject(1, "a scalar", "Use divide(a, b) for entries, or solve(A, b) for a system.");
  }
  return map_pair(call, Function::divide, Need::field);
}

Term right_hand_side(const Call& call, const Term& matrix) {
  Term rhs = column_as_vector(call.term(1));
  if (rhs.rank() != Rank::vector && rhs.rank() != Rank::dense) {
    call.reject(1, "a vector or a dense matrix",
                rhs.rank() == Rank::sparse ? "Convert it with dense(...)."
                                           : "constant(n, value) makes a vector.");
  }
  call.require(Need::field, call.shared(matrix, rhs));
  return rhs;
}

Value build_solve(const Call& call) {
  const Term matrix = call.matrix(0);
  const Term rhs = right_hand_side(call, matrix);
  return untyped::solve(matrix, rhs, solve_options(call, 2));
}

Value build_lstsq(const Call& call) {
  const Term matrix = call.matrix(0);
  const Term rhs = right_hand_side(call, matrix);
  return untyped::lstsq(matrix, rhs, lstsq_options(call, 2));
}

template <Term (*F)(const Term&)>
Value of_matrix(const Call& call) {
  return F(call.matrix(0));
}

constexpr std::array algebra_table{
    Operation{"+", "a + b", 1, 2, add_or_subtract<Function::add>},
    Operation{"-", "a - b", 1, 2, add_or_subtract<Function::subtract>},
    Operation{"*", "a * b", 2, 2, build_product},
    Operation{"/", "a / s", 2, 2, build_quotient},
    Operation{"solve", "solve(A, b) or solve(A, b, {.method = cg})", 2, 3, build_solve},
    Operation{"lstsq", "lstsq(A, b) or lstsq(A, b, {.damping = 0.1})", 2, 3, build_lstsq},
    Operation{"transpose", "transpose(A)", 1, 1, of_matrix<untyped::transpose>},
    Operation{"adjoint", "adjoint(A)", 1, 1, of_matrix<untyped::adjoint>},
};

}  // namespace

std::span<const Operation> algebra_operations() { return algebra_table; }

}  // namespace lazysparse::detail::text
