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

  T scale;
  Index begin;
  Index end;
};

/// A team sums in `slots` items of shared memory, or in place if its row is longer.
template <class T, class Indices>
__global__ void multiply_short_rows(MatrixView<T, Indices> product, MatrixView<T, Indices> left,
                                    MatrixView<T, Indices> right, LongRowLimits limits, int lanes,
                                    int slots) {
  using Index = typename Indices::Index;
  extern __shared__ double2 shared_sums[];
  T* const team_sums = reinterpret_cast<T*>(shared_sums) + threadIdx.x / lanes * slots;

  for (Team team = Team::of(lanes); team.warp_is_below(product.rows); team.advance()) {
    Index begin = 0, end = 0, k = 0, left_end = 0;
    if (team.item < product.rows) {
      begin = product.offsets[team.item];
      end = product.offsets[team.item + 1];
      k = left.offsets[team.item];
      left_end = left.offsets[team.item + 1];
    }
    if (begin == end || limits.exceeded_by(left_end - k, end - begin)) end = begin, left_end = k;
    const int length = static_cast<int>(end - begin);
    T* const sums = length <= slots ? team_sums : product.values + begin;
    for (int j = team.lane; j < length; j += lanes) sums[j] = T{};

    auto next = ScaledRow<T, Index>::of(left, right, k, left_end);
    __syncwarp();
    while (__any_sync(whole_warp, k < left_end)) {
      const auto row = next;
      if (k < left_end) ++k;
      next = ScaledRow<T, Index>::of(left, right, k, left_end);  // loads while this row is added
      const Index row_length = row.end - row.begin;
      if (row_length <= 4 * length) {
        for (int j = team.lane; j < row_length; j += lanes) {
          const T value = right.values[row.begin + j];
          const Index place =
              find_column(product.columns, begin, end, right.columns[row.begin + j]);
          if (place != end) sums[place - begin] = sums[place - begin] + row.scale * value;
        }
      } else {  // little of the product is wanted, such as its diagonal
        for (int j = team.lane; j < length; j += lanes) {
          const Index place =
              find_column(right.columns, row.begin, row.end, product.columns[begin + j]);
          if (place != row.end) sums[j] = sums[j] + row.scale * right.values[place];
        }
      }
      __syncwarp();
    }

    if (length <= slots) {
      for (int j = team.lane; j < length; j += lanes) product.values[begin + j] = sums[j];
    }
    __syncwarp();
  }
}

}  // namespace lazysparse::detail::cuda
