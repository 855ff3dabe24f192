// Operations that rearrange entries. A result's pattern depends on its operands' patterns and
// Indices alone, except for sparse(D).
#pragma once

#include <initializer_list>
#include <lazysparse/values.hpp>

namespace lazysparse {

namespace detail {

template <class E>
const untyped::Term& matrix_term(const E& e) {
  static_assert(is_matrix<E>, "lazysparse: this operation takes a matrix");
  return term_of(e);
}

template <class First, class... Rest>
untyped::Terms stack_terms(const First& first, const Rest&... rest) {
  static_assert(rank_of<First> != Rank::scalar && ((rank_of<Rest> == rank_of<First>)&&...),
                "lazysparse: stacked parts are all sparse, all dense or all vectors");
  static_assert((std::same_as<ElementOf<Rest>, ElementOf<First>> && ...),
                "lazysparse: the element types differ; convert one operand with cast<T>(...)");
  return {term_of(first), term_of(rest)...};
}

template <class T>
using BlockRows = std::initializer_list<std::initializer_list<SparseExpr<T>>>;

template <class T>
SparseExpr<T> block_of(BlockRows<T> rows) {
  std::vector<untyped::Terms> terms;
  for (const auto& row : rows) {
    terms.emplace_back();
    for (const auto& part : row) terms.back().push_back(term_of(part));
  }
  return SparseExpr<T>(untyped::block(terms));
}

}  // namespace detail

template <class T>
SparseExpr<T> identity(std::int64_t size, const InputOptions& options = {}) {
  static_assert(detail::is_field<T>, "lazysparse: an identity is real or complex");
  return SparseExpr<T>(detail::untyped::identity(detail::element_of<T>(), size, options));
}

/// The square matrix with `entries` on its diagonal.
template <class T>
SparseExpr<T> diag(const VectorExpr<T>& entries) {
  return SparseExpr<T>(detail::untyped::diag(term_of(entries)));
}

/// The entries (i, i + offset).
template <detail::Expression E>
auto diagonal(const E& matrix, std::int64_t offset = 0) {
  return VectorExpr<detail::ElementOf<E>>(
      detail::untyped::diagonal(detail::matrix_term(matrix), offset));
}

/// The entries on and below the diagonal at `offset`.
template <detail::Expression E>
auto tril(const E& matrix, std::int64_t offset = 0) {
  return detail::ExprLike<E>(detail::untyped::tril(detail::matrix_term(matrix), offset));
}

/// The entries on and above the diagonal at `offset`.
template <detail::Expression E>
auto triu(const E& matrix, std::int64_t offset = 0) {
  return detail::ExprLike<E>(detail::untyped::triu(detail::matrix_term(matrix), offset));
}

template <class T>
SparseExpr<T> kron(const SparseExpr<T>& left, const SparseExpr<T>& right) {
  return SparseExpr<T>(detail::untyped::kron(term_of(left), term_of(right)));
}

/// Side by side. Vectors become the columns of a dense matrix.
template <detail::Expression First, detail::Expression... Rest>
auto hstack(const First& first, const Rest&... rest) {
  using detail::Rank;
  constexpr Rank rank = detail::rank_of<First> == Rank::sparse ? Rank::sparse : Rank::dense;
  return detail::ExprOf<rank, detail::ElementOf<First>>(
      detail::untyped::hstack(detail::stack_terms(first, rest...)));
}

/// One above the other. Vectors become one longer vector.
template <detail::Expression First, detail::Expression... Rest>
auto vstack(const First& first, const Rest&... rest) {
  return detail::ExprLike<First>(detail::untyped::vstack(detail::stack_terms(first, rest...)));
}

// One overload for each element type, since none can be deduced from nested braces of mixed types.
inline auto block(detail::BlockRows<float> rows) { return detail::block_of(rows); }
inline auto block(detail::BlockRows<double> rows) { return detail::block_of(rows); }
inline auto block(detail::BlockRows<std::complex<float>> rows) { return detail::block_of(rows); }
inline auto block(detail::BlockRows<std::complex<double>> rows) { return detail::block_of(rows); }

template <class T>
VectorExpr<T> slice(const VectorExpr<T>& vector, Range range) {
  return VectorExpr<T>(detail::untyped::slice(term_of(vector), range, {0, 1}));
}

template <detail::Expression E>
auto slice(const E& matrix, Range rows, Range cols) {
  return detail::ExprLike<E>(detail::untyped::slice(detail::matrix_term(matrix), rows, cols));
}

/// result[k] = vector[indices[k]]
template <class T>
VectorExpr<T> gather(const VectorExpr<T>& vector, const Indices& indices) {
  return VectorExpr<T>(detail::untyped::gather(term_of(vector), term_of(indices)));
}

/// `target`, with values[k] added at indices[k]. Repeated indices add up, in a fixed order.
template <class T>
VectorExpr<T> scatter_add(const VectorExpr<T>& target, const Indices& indices,
                          const VectorExpr<T>& values) {
  return VectorExpr<T>(
      detail::untyped::scatter_add(term_of(target), term_of(indices), term_of(values)));
}

/// result[k] = vector[order[k]], where `order` is a permutation.
template <class T>
VectorExpr<T> permute(const VectorExpr<T>& vector, const Indices& order) {
  return VectorExpr<T>(detail::untyped::permute(term_of(vector), term_of(order)));
}

/// result(i, j) = matrix(row_order[i], col_order[j]), where both are permutations.
template <detail::Expression E>
auto permute(const E& matrix, const Indices& row_order, const Indices& col_order) {
  return detail::ExprLike<E>(detail::untyped::permute(detail::matrix_term(matrix),
                                                      term_of(row_order), term_of(col_order)));
}

/// A number out of range is an InputError. A computed index out of range gives NaN.
template <detail::Expression E>
auto col(const E& matrix, const ScalarExpr<std::int64_t>& index) {
  return VectorExpr<detail::ElementOf<E>>(
      detail::untyped::col(detail::matrix_term(matrix), term_of(index)));
}

/// `matrix` with one column replaced. The index is checked as for col.
template <class T>
DenseExpr<T> with_col(const DenseExpr<T>& matrix, const ScalarExpr<std::int64_t>& index,
                      const VectorExpr<T>& column) {
  return DenseExpr<T>(detail::untyped::with_col(term_of(matrix), term_of(index), term_of(column)));
}

/// Stores the entries that are not zero.
template <class T>
SparseExpr<T> sparse(const DenseExpr<T>& matrix) {
  return SparseExpr<T>(detail::untyped::sparse(term_of(matrix)));
}

template <class T>
DenseExpr<T> dense(const SparseExpr<T>& matrix) {
  return DenseExpr<T>(detail::untyped::dense(term_of(matrix)));
}

/// The stored values in CSR order. Runs the pattern work that their count needs.
template <class T>
VectorExpr<T> values(const SparseExpr<T>& matrix) {
  return VectorExpr<T>(detail::untyped::values(term_of(matrix)));
}

/// The pattern of `matrix` with other values, in CSR order.
template <class T>
SparseExpr<T> with_values(const SparseExpr<T>& matrix, const VectorExpr<T>& values) {
  return SparseExpr<T>(detail::untyped::with_values(term_of(matrix), term_of(values)));
}

/// The lazy form of Sparse::set_values: values in the order and number given at construction.
template <class T>
SparseExpr<T> assemble(const SparseExpr<T>& matrix, const VectorExpr<T>& values) {
  return SparseExpr<T>(detail::untyped::assemble(term_of(matrix), term_of(values)));
}

/// The entries of `matrix` on the pattern of `mask`. Of a product, no others are computed.
template <detail::Expression E, class U>
auto masked(const E& matrix, const SparseExpr<U>& mask) {
  return SparseExpr<detail::ElementOf<E>>(
      detail::untyped::masked(detail::matrix_term(matrix), term_of(mask)));
}

/// The block diagonal matrix of the inverses of the diagonal blocks. A singular block gives NaN.
template <class T>
SparseExpr<T> inverse_blocks(const SparseExpr<T>& matrix, std::int64_t block_size) {
  return SparseExpr<T>(detail::untyped::inverse_blocks(term_of(matrix), block_size));
}

}  // namespace lazysparse
