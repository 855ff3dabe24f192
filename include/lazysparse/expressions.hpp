// Lazy expressions. Their C++ type depends on rank and element type alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <lazysparse/detail/idle_statements.hpp>
#include <lazysparse/detail/traits.hpp>
#include <vector>

namespace lazysparse {

/// 0-based, with the columns of each row sorted.
template <class T>
struct Csr {
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> columns;
  std::vector<T> values;
};

enum class Order { column_major, row_major };

namespace detail {

template <class T>
std::vector<T> read_entries(const untyped::Term& term, std::int64_t count) {
  // std::vector<bool> packs its bits, so masks pass through bytes.
  using Stored = std::conditional_t<std::same_as<T, bool>, unsigned char, T>;
  const untyped::Term ready = untyped::with_result(term);  // first, as it may be too large to exist
  std::vector<Stored> entries(static_cast<std::size_t>(count));
  untyped::read_values(ready, entries.data());
  if constexpr (std::same_as<T, bool>) {
    return {entries.begin(), entries.end()};
  } else {
    return entries;
  }
}

namespace bases {

template <Rank R, class T>
class MatrixHandle : public Handle<R, T> {
 public:
  using Handle<R, T>::Handle;
  MatrixHandle() : Handle<R, T>(untyped::zeros(R, element_of<T>(), 0, 0)) {}

  [[nodiscard]] std::int64_t rows() const { return term_of(*this).rows(); }
  [[nodiscard]] std::int64_t cols() const { return term_of(*this).cols(); }
};

}  // namespace bases
}  // namespace detail

template <class T>
class LAZYSPARSE_NODISCARD ScalarExpr : public detail::bases::Handle<detail::Rank::scalar, T> {
 public:
  using detail::bases::Handle<detail::Rank::scalar, T>::Handle;
  ScalarExpr() : ScalarExpr(T{}) {}
  template <detail::Number N>
  requires(detail::converts_to<N, T>()) ScalarExpr(const N& number)
      : ScalarExpr(detail::as_term<T>(number)) {}
  LAZYSPARSE_COPIES_TO_VARIABLES(ScalarExpr)

  [[nodiscard]] T value() const {
    T result{};
    detail::untyped::read_values(term_of(*this), &result);
    return result;
  }
};

template <class T>
class LAZYSPARSE_NODISCARD VectorExpr : public detail::bases::Handle<detail::Rank::vector, T> {
 public:
  using detail::bases::Handle<detail::Rank::vector, T>::Handle;
  VectorExpr()
      : VectorExpr(detail::untyped::zeros(detail::Rank::vector, detail::element_of<T>(), 0, 1)) {}
  LAZYSPARSE_COPIES_TO_VARIABLES(VectorExpr)

  [[nodiscard]] std::int64_t size() const { return term_of(*this).rows(); }
  [[nodiscard]] std::vector<T> to_host() const {
    return detail::read_entries<T>(term_of(*this), size());
  }
};

template <class T>
class LAZYSPARSE_NODISCARD DenseExpr : public detail::bases::MatrixHandle<detail::Rank::dense, T> {
 public:
  using detail::bases::MatrixHandle<detail::Rank::dense, T>::MatrixHandle;
  DenseExpr() = default;
  LAZYSPARSE_COPIES_TO_VARIABLES(DenseExpr)

  [[nodiscard]] std::vector<T> to_host(Order order = Order::column_major) const {
    const auto& term = term_of(*this);
    return detail::read_entries<T>(
        order == Order::column_major ? term : detail::untyped::transpose(term),
        this->rows() * this->cols());
  }
};

template <class T>
class LAZYSPARSE_NODISCARD SparseExpr
    : public detail::bases::MatrixHandle<detail::Rank::sparse, T> {
 public:
  using detail::bases::MatrixHandle<detail::Rank::sparse, T>::MatrixHandle;
  SparseExpr() = default;
  LAZYSPARSE_COPIES_TO_VARIABLES(SparseExpr)

  /// Stored entries, explicit zeros included. Runs the pattern work that the count needs.
  [[nodiscard]] std::int64_t nnz() const { return detail::untyped::stored_entries(term_of(*this)); }
  [[nodiscard]] Csr<T> to_csr() const {
    Csr<T> csr;
    const detail::untyped::Term ready = detail::untyped::with_result(term_of(*this));
    detail::untyped::read_pattern(ready, csr.offsets, csr.columns);
    csr.values = detail::read_entries<T>(ready, csr.offsets.back());
    return csr;
  }
};

}  // namespace lazysparse
