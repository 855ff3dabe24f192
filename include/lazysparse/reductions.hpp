// Reductions. They accumulate in double precision, and their results stay on the device.
#pragma once

#include <lazysparse/expressions.hpp>

namespace lazysparse {

namespace detail {

template <class E>
constexpr auto reduced_element() {
  static_assert(rank_of<E> != Rank::scalar, "lazysparse: reductions take a vector or a matrix");
  static_assert(is_field<ElementOf<E>>, "lazysparse: to reduce a mask, first use cast<T>(...)");
  return ElementOf<E>{};
}
template <class E>
using Reduced = decltype(reduced_element<E>());

template <class E>
auto extreme(Reduction reduction, const E& e) {
  static_assert(!is_complex<Reduced<E>>, "lazysparse: complex numbers have no order");
  return ScalarExpr<Reduced<E>>(untyped::reduce(reduction, term_of(e)));
}

}  // namespace detail

/// Conjugates its first argument.
template <detail::Expression A, detail::Expression B>
auto dot(const A& a, const B& b) {
  static_assert(
      detail::rank_of<A> == detail::Rank::vector && detail::rank_of<B> == detail::Rank::vector,
      "lazysparse: dot takes two vectors");
  return ScalarExpr<detail::Reduced<VectorExpr<detail::CommonElement<A, B>>>>(
      detail::untyped::dot(term_of(a), term_of(b)));
}

/// The 2-norm of a vector, the Frobenius norm of a matrix. Safe from overflow and underflow.
template <detail::Expression E>
auto norm(const E& e) {
  return ScalarExpr<detail::RealOf<detail::Reduced<E>>>(
      detail::untyped::reduce(detail::Reduction::norm, term_of(e)));
}

/// The sum of magnitudes; for a matrix, the largest such sum over a column.
template <detail::Expression E>
auto norm1(const E& e) {
  return ScalarExpr<detail::RealOf<detail::Reduced<E>>>(detail::untyped::norm1(term_of(e)));
}

/// The largest magnitude; for a matrix, the largest sum of magnitudes over a row.
template <detail::Expression E>
auto norm_inf(const E& e) {
  return ScalarExpr<detail::RealOf<detail::Reduced<E>>>(detail::untyped::norm_inf(term_of(e)));
}

template <detail::Expression E>
auto sum(const E& e) {
  return ScalarExpr<detail::Reduced<E>>(
      detail::untyped::reduce(detail::Reduction::sum, term_of(e)));
}

/// Of a sparse matrix, entries that are not stored count as 0. An empty shape is a ShapeError.
template <detail::Expression E>
auto min_value(const E& e) {
  return detail::extreme(detail::Reduction::min, e);
}
template <detail::Expression E>
auto max_value(const E& e) {
  return detail::extreme(detail::Reduction::max, e);
}

template <detail::Expression E>
auto trace(const E& matrix) {
  static_assert(detail::is_matrix<E>, "lazysparse: trace takes a matrix");
  return ScalarExpr<detail::Reduced<E>>(detail::untyped::trace(term_of(matrix)));
}

template <detail::Expression E>
auto row_sums(const E& matrix) {
  static_assert(detail::is_matrix<E>, "lazysparse: row_sums takes a matrix");
  return VectorExpr<detail::Reduced<E>>(detail::untyped::row_sums(term_of(matrix)));
}

template <detail::Expression E>
auto col_sums(const E& matrix) {
  static_assert(detail::is_matrix<E>, "lazysparse: col_sums takes a matrix");
  return VectorExpr<detail::Reduced<E>>(detail::untyped::col_sums(term_of(matrix)));
}

}  // namespace lazysparse
