#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/counted_rows.cuh"
#include "runtime/cuda/patterns/mark_columns.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int bits_a_word = 32;

/// The sum over this thread and those before it in the block.
__device__ int running_total(int value) {
  __shared__ int of_warps[warp_lanes];
  const int lane = threadIdx.x % warp_lanes;
  const int warp = threadIdx.x / warp_lanes;
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    const int earlier = __shfl_up_sync(whole_warp, value, distance);
    if (lane >= distance) value += earlier;
  }
  if (lane == warp_lanes - 1) of_warps[warp] = value;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) value += of_warps[earlier];
  return value;
}

/// Each thread reads `words` neighbouring words of the set, and leaves them clear for the next row.
__global__ void mark_rows(RowsInTheMaking product, PatternView<NarrowIndices> left,
                          PatternView<NarrowIndices> right, int lanes, int words) {
  extern __shared__ unsigned marks[];
  const int first_word = static_cast<int>(threadIdx.x) * words;
  for (int w = 0; w < words; ++w) marks[first_word + w] = 0;

  for (std::int64_t row = blockIdx.x; row < left.rows; row += gridDim.x) {
    __syncthreads();
    const int left_end = left.offsets[row + 1];
    for (int k = left.offsets[row] + threadIdx.x / lanes; k < left_end; k += blockDim.x / lanes) {
      const int end = right.offsets[left.columns[k] + 1];
#pragma unroll 4
      for (int j = right.offsets[left.columns[k]] + threadIdx.x % lanes; j < end; j += lanes) {
        const unsigned column = right.columns[j];
        atomicOr(marks + column / bits_a_word, 1U << column % bits_a_word);
      }
    }
    __syncthreads();

    int count = 0;
    for (int w = 0; w < words; ++w) count += __popc(marks[first_word + w]);
    const std::int64_t end = product.start_of(row) + running_total(count);
    std::int64_t place = end - count;
    for (int w = first_word; count > 0 && w < first_word + words; ++w) {
      for (unsigned rest = marks[w]; rest != 0 && !product.is_counting(); rest &= rest - 1) {
        product.set_column(place++, w * bits_a_word + __ffs(rest) - 1);
      }
      marks[w] = 0;
    }
    if (threadIdx.x == blockDim.x - 1) product.finish(row, end);
  }
}

}  // namespace

std::shared_ptr<Pattern> multiply_by_marking(Resources on, const PatternProduct& factors) {
  const Pattern& left = factors.left;
  const Pattern& right = factors.right;
  // A few rows may have much of the work.
  const int threads = left.summary.longest_row > 256 && left.rows <= 4096 ? 512 : 128;
  // An odd count spreads the threads over the banks of shared memory.
  const int words = static_cast<int>(divide_up(right.cols, bits_a_word * threads)) | 1;
  const Grid grid{std::min<std::int64_t>(left.rows, 64 * on.gpu.multiprocessors()), threads,
                  std::int64_t{sizeof(unsigned)} * words * threads};
  const int lanes = lanes_for(
      std::max(mean_row_length(right) / 2, static_cast<double>(right.summary.longest_row) / 32));
  return count_and_write(on, factors, [&](RowsInTheMaking product) {
    launch(on.gpu, mark_rows, grid, product, PatternView<NarrowIndices>::of(left),
           PatternView<NarrowIndices>::of(right), lanes, words);
  });
}

}  // namespace lazysparse::detail::cuda
