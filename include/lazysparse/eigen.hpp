// Between Eigen and lazysparse. lazysparse.hpp does not include this header, which needs Eigen 3.4.
#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <lazysparse/lazysparse.hpp>
#include <span>
#include <vector>

namespace lazysparse {

template <class Matrix>
class EigenMap;

namespace detail {

template <class M>
concept EigenDense = std::same_as<typename std::remove_cvref_t<M>::StorageKind, Eigen::Dense>;
template <class M>
concept EigenSparse = std::same_as<typename std::remove_cvref_t<M>::StorageKind, Eigen::Sparse>;

template <class M>
inline constexpr bool may_own_memory = std::derived_from<M, typename M::PlainObject>;
template <class M>
inline constexpr bool may_own_memory<EigenMap<M>> = true;
template <class M, int Options, class Stride>
inline constexpr bool may_own_memory<Eigen::Ref<const M, Options, Stride>> = true;

/// A temporary block or map is fine, since its memory is another's.
template <class M>
constexpr void require_lasting_memory() {
  static_assert(std::is_lvalue_reference_v<M> || !may_own_memory<std::remove_cvref_t<M>>,
                "lazysparse: a view of a temporary would dangle; name it, or use from_eigen");
}

template <class M, bool ByRows>
using StoredAs = Eigen::SparseMatrix<typename M::Scalar, ByRows ? Eigen::RowMajor : Eigen::ColMajor,
                                     typename M::StorageIndex>;

/// In the order of its storage, which need not be sorted.
template <class M>
Sparse<typename M::Scalar> copy_of_stored(const Eigen::SparseCompressedBase<M>& matrix,
                                          const InputOptions& options) {
  std::vector<typename M::StorageIndex> offsets{0};
  std::vector<typename M::StorageIndex> indices;
  std::vector<typename M::Scalar> entries;
  for (Eigen::Index outer = 0; outer < matrix.outerSize(); ++outer) {
    using Iterator = typename Eigen::SparseCompressedBase<M>::InnerIterator;
    for (Iterator entry(matrix, outer); entry; ++entry) {
      indices.push_back(entry.index());
      entries.push_back(entry.value());
    }
    offsets.push_back(static_cast<typename M::StorageIndex>(indices.size()));
  }
  using Made = Sparse<typename M::Scalar>;
  return (M::IsRowMajor ? Made::from_csr : Made::from_csc)(
      matrix.rows(), matrix.cols(), offsets, indices, entries, {.context = options.context});
}

template <class T>
std::span<T> span_of(T* data, Eigen::Index size) {
  return {data, static_cast<std::size_t>(size)};
}

template <Expression E>
ValueLike<E> on_host(const E& expression) {
  const ValueLike<E> value = eval(expression);
  return value.context().device() == Device::cpu ? value : value.to(Context::cpu());
}

}  // namespace detail

/// An Eigen map that keeps its memory alive.
template <class Matrix>
class EigenMap : public Eigen::Map<const Matrix> {
 public:
  EigenMap(const Eigen::Map<const Matrix>& map, std::shared_ptr<const void> owner)
      : Eigen::Map<const Matrix>(map), owner_(std::move(owner)) {}
  EigenMap(const EigenMap&) = default;
  EigenMap& operator=(const EigenMap&) & = default;
  ~EigenMap() = default;

 private:
  std::shared_ptr<const void> owner_;
};

/// A VectorView of an Eigen vector, or a DenseView of a matrix, block or map.
template <detail::EigenDense M>
[[nodiscard]] auto view_of(M&& matrix, const ViewOptions& options = {}) {
  using Object = std::remove_cvref_t<M>;
  using T = typename Object::Scalar;
  detail::require_lasting_memory<M>();
  static_assert((Object::Flags & Eigen::DirectAccessBit) != 0,
                "lazysparse: this Eigen expression has no memory to view; use from_eigen");
  if (matrix.innerStride() != 1 && matrix.innerSize() > 1) {
    throw InputError("view_of: the entries are not adjacent in memory. Copy them with from_eigen.");
  }
  if constexpr (Object::IsVectorAtCompileTime) {
    return VectorView<T>(detail::span_of(matrix.data(), matrix.size()), options);
  } else {
    const Eigen::Index stride = matrix.outerSize() > 1 ? matrix.outerStride() : matrix.innerSize();
    const Eigen::Index extent =
        matrix.size() == 0 ? 0 : (matrix.outerSize() - 1) * stride + matrix.innerSize();
    ViewOptions strided = options;
    strided.leading_dimension = stride;
    return (Object::IsRowMajor ? DenseView<T>::from_rows : DenseView<T>::from_columns)(
        matrix.rows(), matrix.cols(), detail::span_of(matrix.data(), extent), strided);
  }
}

/// A SparseView of a compressed Eigen matrix or map.
template <detail::EigenSparse M>
[[nodiscard]] auto view_of(M&& matrix, const ViewOptions& options = {}) {
  using Object = std::remove_cvref_t<M>;
  using Made = SparseView<typename Object::Scalar>;
  detail::require_lasting_memory<M>();
  static_assert(!Object::IsVectorAtCompileTime,
                "lazysparse: an Eigen sparse vector has no offsets to view; use from_eigen");
  if (!matrix.isCompressed()) {
    throw InputError("view_of: the Eigen matrix has gaps. Call makeCompressed() on it first.");
  }
  if (options.memory == Memory::host && *matrix.outerIndexPtr() != options.base) {
    throw InputError("view_of: this is a part of a sparse matrix. Copy it with from_eigen.");
  }
  const Eigen::Index entries = matrix.nonZeros();
  return (Object::IsRowMajor ? Made::from_csr : Made::from_csc)(
      matrix.rows(), matrix.cols(), detail::span_of(matrix.outerIndexPtr(), matrix.outerSize() + 1),
      detail::span_of(matrix.innerIndexPtr(), entries), detail::span_of(matrix.valuePtr(), entries),
      options);
}

/// A copy of any dense Eigen expression, as a Vector or Dense.
template <detail::EigenDense M>
[[nodiscard]] auto from_eigen(const M& expression, const InputOptions& options = {}) {
  typename M::PlainObject stored(expression);
  auto view = view_of(stored, {.context = options.context});
  // Not eval, which runs nothing while a function is being traced.
  return detail::ValueLike<decltype(view)>(detail::untyped::with_result(term_of(view)));
}

/// A copy of any sparse Eigen expression.
template <detail::EigenSparse M>
[[nodiscard]] Sparse<typename M::Scalar> from_eigen(const M& expression,
                                                    const InputOptions& options = {}) {
  if constexpr (std::derived_from<M, Eigen::SparseCompressedBase<M>>) {
    return detail::copy_of_stored(expression, options);
  } else {
    constexpr bool by_rows = requires { requires M::IsRowMajor != 0; };
    // Eigen takes unsorted entries only when it changes their order.
    const detail::StoredAs<M, !by_rows> turned(expression);
    return detail::copy_of_stored(detail::StoredAs<M, by_rows>(turned), options);
  }
}

/// Runs the expression. The map shows the result where it is, or a copy if that is on a GPU.
template <class T>
[[nodiscard]] EigenMap<Eigen::VectorX<T>> to_eigen(const VectorExpr<T>& vector) {
  const std::shared_ptr<const T> entries = device_data(detail::on_host(vector));
  return {{entries.get(), vector.size()}, entries};
}

template <class T>
[[nodiscard]] EigenMap<Eigen::MatrixX<T>> to_eigen(const DenseExpr<T>& matrix) {
  const std::shared_ptr<const T> entries = device_data(detail::on_host(matrix));
  return {{entries.get(), matrix.rows(), matrix.cols()}, entries};
}

template <class T>
[[nodiscard]] EigenMap<Eigen::SparseMatrix<T, Eigen::RowMajor>> to_eigen(
    const SparseExpr<T>& matrix) {
  const auto csr = std::make_shared<const DeviceCsr<T>>(device_data(detail::on_host(matrix)));
  if (csr->index_bytes != sizeof(int)) {
    throw InputError("to_eigen: index overflow: the matrix needs 64-bit indices. Use device_data.");
  }
  return {{matrix.rows(), matrix.cols(), csr->nnz, static_cast<const int*>(csr->offsets.get()),
           static_cast<const int*>(csr->columns.get()), csr->values.get()},
          csr};
}

}  // namespace lazysparse
