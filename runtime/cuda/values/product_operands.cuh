// What the two kernels for the values of a sparse product share.
#pragma once

#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/fields.cuh"

namespace lazysparse::detail::cuda {

template <class T, class Indices>
struct MatrixView : PatternView<Indices> {
  static MatrixView of(SparseRef matrix) {
    return {PatternView<Indices>::of(matrix.pattern), static_cast<T*>(matrix.values.data)};
  }

  T* values;
};

/// Lengths of rows beyond which a few lanes would keep the whole device waiting.
struct LongRowLimits {
  __host__ __device__ bool exceeded_by(std::int64_t left_length, std::int64_t length) const {
    return left_length > left || length > product;
  }

  std::int64_t left;
  std::int64_t product;
};

/// The place of `column` in [begin, end), or `end`.
template <class Indices, class Index>
__device__ Index find_column(Indices columns, Index begin, Index end, Index column) {
  const Index place = first_at_least(columns, begin, end, column);
  return place < end && columns[place] == column ? place : end;
}

}  // namespace lazysparse::detail::cuda
