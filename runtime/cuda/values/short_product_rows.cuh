// Values of a sparse product, with a few lanes for each row. They take the row's entries of `left`
// in turn and share out the row of `right`, whose columns differ, so no two add to one sum at once.
#pragma once

#include "runtime/cuda/values/product_operands.cuh"

namespace lazysparse::detail::cuda {

/// An entry of `left`, and the row of `right` that it scales.
template <class T, class Index>
struct ScaledRow {
  template <class Matrix>
  __device__ static ScaledRow of(const Matrix& left, const Matrix& right, Index k, Index left_end) {
    if (k >= left_end) return {};
    const Index inner = left.columns[k];
    return {left.values[k], right.offsets[inner], right.offsets[inner + 1]};
  }

  /// Adds this lane's share to the `length` entries from `first` on.
  template <class Matrix, class Columns>
  __device__ void add_to(T* sums, Columns columns, Index first, Index length, const Matrix& right,
                         const Team& team) const {
    const Index own_length = end - begin;
    if (own_length <= 4 * length) {
#pragma unroll 1
      for (Index j = team.lane; j < own_length; j += team.lanes) {
        const T value = right.values[begin + j];
        const Index place = find_column(columns, first, length, right.columns[begin + j]);
        if (place >= 0) sums[place] = sums[place] + scale * value;
      }
      return;
    }
    // Little of the product is wanted, such as its diagonal.
#pragma unroll 1
    for (Index j = team.lane; j < length; j += team.lanes) {
      const Index place = find_column(right.columns, begin, own_length, columns[first + j]);
      if (place >= 0) sums[first + j] = sums[first + j] + scale * right.values[place];
    }
  }

  T scale;
  Index begin;
  Index end;
};

/// A team has `slots` sums and columns in shared memory, and works in place if its row is longer.
template <class T, class Indices>
__global__ void multiply_short_rows(MatrixView<T, Indices> product, MatrixView<T, Indices> left,
                                    MatrixView<T, Indices> right, LongRowLimits limits, int lanes,
                                    int slots) {
  using Index = typename Indices::Index;
  extern __shared__ double2 shared[];
  T* const sums = reinterpret_cast<T*>(shared);
  auto* const columns = reinterpret_cast<Index*>(sums + blockDim.x / lanes * slots);
  const Index first_slot = threadIdx.x / lanes * slots;

  for (Team team = Team::of(lanes); team.warp_is_below(product.rows); team.advance()) {
    Index begin = 0, length = 0, k = 0, left_end = 0;
    if (team.item < product.rows) {
      begin = product.offsets[team.item];
      length = product.offsets[team.item + 1] - begin;
      k = left.offsets[team.item];
      left_end = left.offsets[team.item + 1];
    }
    if (length == 0 || limits.exceeded_by(left_end - k, length)) length = 0, left_end = k;
    auto next = ScaledRow<T, Index>::of(left, right, k, left_end);
    const bool fits = length <= slots;
#pragma unroll 1
    for (Index j = team.lane; j < length; j += lanes) {
      if (fits) {
        sums[first_slot + j] = T{};
        columns[first_slot + j] = product.columns[begin + j];
      } else {
        product.values[begin + j] = T{};
      }
    }
    __syncwarp();

    while (__any_sync(whole_warp, k < left_end)) {
      const auto row = next;
      if (k < left_end) ++k;
      next = ScaledRow<T, Index>::of(left, right, k, left_end);  // loads while this row is added
      if (fits) {
        row.add_to(sums, columns, first_slot, length, right, team);
      } else {
        row.add_to(product.values, product.columns, begin, length, right, team);
      }
      __syncwarp();
    }

#pragma unroll 1
    for (Index j = team.lane; fits && j < length; j += lanes) {
      product.values[begin + j] = sums[first_slot + j];
    }
    __syncwarp();
  }
}

}  // namespace lazysparse::detail::cuda
