// Memory that the caller owns, as operands and as targets; and the memory of results.
#pragma once

#include <lazysparse/detail/view_terms.hpp>
#include <lazysparse/expressions.hpp>
#include <span>

namespace lazysparse {

namespace detail {

template <class Range>
inline constexpr bool is_span = false;
template <class T, std::size_t Size>
inline constexpr bool is_span<std::span<T, Size>> = true;

template <class T>
struct BorrowedArgument : untyped::Borrowed {
  template <class Range>
  requires RangeOf<std::remove_cvref_t<Range>, T> BorrowedArgument(Range&& range)
      : Borrowed{{std::data(range), static_cast<std::int64_t>(std::size(range))},
                 std::same_as<decltype(std::data(range)), T*>} {
    static_assert(
        std::is_lvalue_reference_v<Range> || is_span<std::remove_cv_t<Range>>,
        "lazysparse: a view of a temporary would dangle; name the array, or make a value");
  }
};

namespace bases {

/// Copies refer to the same memory, as those of a std::span do.
template <class Self, class Expr>
class ViewOf : public Expr {
 public:
  // NOLINTBEGIN(bugprone-crtp-constructor-accessibility): the views inherit these as they are
  explicit ViewOf(std::shared_ptr<View> view, std::string_view name = {})
      : Expr(untyped::reading(*view, name)), view_(std::move(view)) {}
  ViewOf(const ViewOf&) = default;  // and no move, so that it is never empty
  // NOLINTEND(bugprone-crtp-constructor-accessibility)
  ViewOf& operator=(const ViewOf&) & = default;
  ~ViewOf() = default;
  template <Expression E>
  requires(!std::derived_from<E, ViewOf>) Self& operator=(const E& /*expression*/) & {
    static_assert(std::derived_from<E, ViewOf>, "lazysparse: write to a view with assign(...)");
    return static_cast<Self&>(*this);
  }

  /// Says that the caller has written new values.
  void changed() const { untyped::mark_changed(*view_); }
  /// Runs the expression, which may read this memory, and only then writes its result here.
  void assign(const Expr& expression) const {
    untyped::write_to("assign", *view_, term_of(expression));
  }
  /// The same view, under a name that plans show.
  [[nodiscard]] Self named(std::string_view name) const { return Self(view_, name); }

 private:
  std::shared_ptr<View> view_;
};

}  // namespace bases
}  // namespace detail

template <class T>
class VectorView : public detail::bases::ViewOf<VectorView<T>, VectorExpr<T>> {
 public:
  using detail::bases::ViewOf<VectorView, VectorExpr<T>>::ViewOf;
  using detail::bases::ViewOf<VectorView, VectorExpr<T>>::operator=;
  explicit VectorView(detail::BorrowedArgument<T> entries, const ViewOptions& options = {})
      : VectorView(detail::untyped::view_vector("VectorView", detail::element_of<T>(), entries,
                                                options)) {}
  LAZYSPARSE_COPIES_TO_VARIABLES(VectorView)
};

template <class T>
class DenseView : public detail::bases::ViewOf<DenseView<T>, DenseExpr<T>> {
 public:
  using detail::bases::ViewOf<DenseView, DenseExpr<T>>::ViewOf;
  using detail::bases::ViewOf<DenseView, DenseExpr<T>>::operator=;
  LAZYSPARSE_COPIES_TO_VARIABLES(DenseView)

  static DenseView from_columns(std::int64_t rows, std::int64_t cols,
                                detail::BorrowedArgument<T> entries,
                                const ViewOptions& options = {}) {
    return DenseView(detail::untyped::view_dense("DenseView::from_columns", detail::element_of<T>(),
                                                 rows, cols, entries, false, options));
  }
  static DenseView from_rows(std::int64_t rows, std::int64_t cols,
                             detail::BorrowedArgument<T> entries, const ViewOptions& options = {}) {
    return DenseView(detail::untyped::view_dense("DenseView::from_rows", detail::element_of<T>(),
                                                 rows, cols, entries, true, options));
  }
};

/// The indices are checked and copied once; only `values` must stay.
template <class T>
class SparseView : public detail::bases::ViewOf<SparseView<T>, SparseExpr<T>> {
  using Index = const detail::IndexArgument&;
  using Format = detail::untyped::SparseFormat;

 public:
  using detail::bases::ViewOf<SparseView, SparseExpr<T>>::ViewOf;
  using detail::bases::ViewOf<SparseView, SparseExpr<T>>::operator=;
  LAZYSPARSE_COPIES_TO_VARIABLES(SparseView)

  static SparseView from_csr(std::int64_t rows, std::int64_t cols, Index offsets, Index columns,
                             detail::BorrowedArgument<T> values, const ViewOptions& options = {}) {
    return SparseView(detail::untyped::view_sparse("SparseView::from_csr", Format::csr,
                                                   detail::element_of<T>(), rows, cols, offsets,
                                                   columns, values, options));
  }
  static SparseView from_csc(std::int64_t rows, std::int64_t cols, Index offsets, Index row_indices,
                             detail::BorrowedArgument<T> values, const ViewOptions& options = {}) {
    return SparseView(detail::untyped::view_sparse("SparseView::from_csc", Format::csc,
                                                   detail::element_of<T>(), rows, cols, offsets,
                                                   row_indices, values, options));
  }
};

/// A sparse result where it lives: 0-based, with the columns of each row sorted.
template <class T>
struct DeviceCsr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nnz = 0;
  /// Of an offset and of a column: 4, or 8 where a size needs it.
  int index_bytes = 0;
  std::shared_ptr<const void> offsets;
  std::shared_ptr<const void> columns;
  std::shared_ptr<const T> values;
};

/// Runs the expression and gives the address of its entries in the memory of its context, column
/// by column. The pointer keeps them alive. It does not wait for a GPU to fill them.
template <detail::Expression E>
requires(detail::rank_of<E> == detail::Rank::vector || detail::rank_of<E> == detail::Rank::dense)
    [[nodiscard]] std::shared_ptr<const detail::ElementOf<E>> device_data(const E& expression) {
  return std::static_pointer_cast<const detail::ElementOf<E>>(
      detail::untyped::arrays_of(term_of(expression)).values);
}

template <class T>
[[nodiscard]] DeviceCsr<T> device_data(const SparseExpr<T>& matrix) {
  const detail::untyped::ResultArrays arrays = detail::untyped::arrays_of(term_of(matrix));
  return {matrix.rows(),
          matrix.cols(),
          arrays.size,
          arrays.index_bytes,
          arrays.offsets,
          arrays.columns,
          std::static_pointer_cast<const T>(arrays.values)};
}

}  // namespace lazysparse
