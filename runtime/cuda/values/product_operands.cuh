// What the two kernels for the values of a sparse product share.
#pragma once

#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/views.cuh"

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

/// The place of `column` among `count` sorted ones from `begin` on, or -1. There is at least one.
/// Every search of one row takes the same steps, so the lanes of a team stay together.
template <class Columns, class Index>
__device__ Index find_column(Columns columns, Index begin, Index count, Index column) {
#pragma unroll 1
  while (count > 1) {
    const Index half = count >> 1;
    if (columns[begin + half] <= column) begin += half;
    count -= half;
  }
  return columns[begin] == column ? begin : -1;
}

}  // namespace lazysparse::detail::cuda
