// Sums, products and transposes.
#pragma once

#include <lazysparse/elementwise.hpp>

namespace lazysparse {

namespace detail {

template <class A, class B>
auto add_or_subtract(Function function, const A& a, const B& b) {
  if constexpr (is_matrix<A> && is_matrix<B> && rank_of<A> != rank_of<B>) {
    return DenseExpr<CommonElement<A, B>>(untyped::elementwise(function, {term_of(a), term_of(b)}));
  } else {
    static_assert((rank_of<A> == Rank::sparse) == (rank_of<B> == Rank::sparse),
                  "lazysparse: only a matrix adds to a sparse matrix; try s * identity<T>(n)");
    return map_numbers(function, a, b);
  }
}

}  // namespace detail

template <class A, class B>
requires detail::Operands<A, B>
auto operator+(const A& a, const B& b) {
  return detail::add_or_subtract(detail::Function::add, a, b);
}

template <class A, class B>
requires detail::Operands<A, B>
auto operator-(const A& a, const B& b) {
  return detail::add_or_subtract(detail::Function::subtract, a, b);
}

template <detail::Expression E>
auto operator-(const E& e) {
  using T = detail::ElementOf<E>;
  static_assert(!std::same_as<T, bool>, "lazysparse: no arithmetic on masks; use ! to invert one");
  return detail::map<T, T>(detail::Function::negate, e);
}

/// Scaling, or the matrix product. It is sparse only if both factors are.
template <class A, class B>
requires detail::Operands<A, B>
auto operator*(const A& a, const B& b) {
  using detail::Rank;
  using detail::rank_of;
  if constexpr (rank_of<A> == Rank::scalar || rank_of<B> == Rank::scalar) {
    return detail::map_numbers(detail::Function::multiply, a, b);
  } else {
    using T = detail::CommonElement<A, B>;
    static_assert(detail::is_matrix<A>,
                  "lazysparse: a vector cannot be the left factor; use dot, hadamard or "
                  "transpose(A) * x");
    static_assert(detail::is_field<T>, "lazysparse: no arithmetic on masks; use cast<T>(...)");
    constexpr Rank rank = rank_of<B> == Rank::sparse ? rank_of<A> : rank_of<B>;
    return detail::ExprOf<rank, T>(detail::untyped::multiply(term_of(a), term_of(b)));
  }
}

template <class A, class B>
requires detail::Operands<A, B>
auto operator/(const A& a, const B& b) {
  static_assert(detail::rank_of<B> == detail::Rank::scalar,
                "lazysparse: / takes a scalar divisor; use divide(a, b) or solve(A, b)");
  return divide(a, b);
}

template <detail::Expression E, detail::Operand B>
E& operator+=(E& target, const B& b) {
  return target = target + b;
}
template <detail::Expression E, detail::Operand B>
E& operator-=(E& target, const B& b) {
  return target = target - b;
}
template <detail::Expression E, detail::Operand B>
E& operator*=(E& target, const B& b) {
  return target = target * b;
}
template <detail::Expression E, detail::Operand B>
E& operator/=(E& target, const B& b) {
  return target = target / b;
}

/// Never conjugates.
template <detail::Expression E>
auto transpose(const E& matrix) {
  static_assert(detail::is_matrix<E>, "lazysparse: transpose takes a matrix; for vectors use dot");
  return detail::ExprLike<E>(detail::untyped::transpose(term_of(matrix)));
}

/// The conjugate transpose.
template <detail::Expression E>
auto adjoint(const E& matrix) {
  static_assert(detail::is_matrix<E>, "lazysparse: adjoint takes a matrix; for vectors use dot");
  return detail::ExprLike<E>(detail::untyped::adjoint(term_of(matrix)));
}

}  // namespace lazysparse
