#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/dense_operands.hpp"

namespace lazysparse::detail::cuda {
namespace {

template <class T>
__global__ void sample_entries(T* values, PatternView<> pattern, const T* left, const T* right,
                               std::int64_t inner, int lanes) {
  for (Team team = Team::of(lanes); team.warp_is_below(pattern.entries); team.advance()) {
    const bool active = team.item < pattern.entries;
    T sum{};
    if (active) {
      const T* const row = left + row_of_entry(pattern, team.item);
      const T* const column = right + pattern.columns[team.item] * inner;
      for (std::int64_t k = team.lane; k < inner; k += lanes) {
        sum = sum + row[k * pattern.rows] * column[k];
      }
    }
    sum = sum_over_lanes(sum, lanes);
    if (active && team.lane == 0) values[team.item] = sum;
  }
}

/// A team takes one row for `Width` columns, so that it reads the row once for all of them.
template <class T, int Width>
__global__ void multiply_columns(T* y, std::int64_t columns, PatternView<> pattern, const T* values,
                                 const T* x, std::int64_t x_rows, int lanes) {
  const std::int64_t items = pattern.rows * ((columns + Width - 1) / Width);
  for (Team team = Team::of(lanes); team.warp_is_below(items); team.advance()) {
    const bool active = team.item < items;
    const std::int64_t row = team.item % pattern.rows;
    const std::int64_t first = team.item / pattern.rows * Width;
    const int width = active ? static_cast<int>(min(columns - first, std::int64_t{Width})) : 0;
    T sums[Width] = {};
    const std::int64_t end = active ? pattern.offsets[row + 1] : 0;
    for (auto k = pattern.offsets[row] + team.lane; k < end; k += lanes) {
      const T value = values[k];
      const T* const entry = x + first * x_rows + pattern.columns[k];
      T entries[Width];
#pragma unroll
      for (int j = 0; j < Width; ++j) entries[j] = j < width ? entry[j * x_rows] : T{};
#pragma unroll
      for (int j = 0; j < Width; ++j) sums[j] = sums[j] + value * entries[j];
    }
#pragma unroll
    for (int j = 0; j < Width; ++j) {
      const T sum = sum_over_lanes(sums[j], lanes);
      if (j < width && team.lane == 0) y[(first + j) * pattern.rows + row] = sum;
    }
  }
}

template <class T, int Width>
void launch_columns(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x, std::int64_t columns) {
  const Pattern& pattern = matrix.pattern;
  const std::int64_t items = pattern.rows * ((columns + Width - 1) / Width);
  // Neighbouring rows read neighbouring entries of x, and the lanes of one row do not. So a row
  // gets several lanes only if it is long, or if the device would not be full.
  constexpr std::int64_t items_to_fill_device = 1 << 16;
  const double entries_a_lane = items >= items_to_fill_device ? 32 : 4;
  const int lanes = lanes_for(mean_row_length(pattern) / entries_a_lane);
  launch(gpu, multiply_columns<T, Width>, covering_grid(items * lanes, 128),
         static_cast<T*>(y.data), columns, PatternView<>::of(pattern),
         static_cast<const T*>(matrix.values.data), static_cast<const T*>(x.data), pattern.cols,
         lanes);
}

/// Through shared memory, so that both the reads and the writes are contiguous.
template <class T>
__global__ void transpose_tiles(T* to, const T* from, std::int64_t rows, std::int64_t cols) {
  __shared__ alignas(T) char memory[warp_lanes * (warp_lanes + 1) * sizeof(T)];
  const auto tile = reinterpret_cast<T(*)[warp_lanes + 1]>(memory);
  const int lane = threadIdx.x % warp_lanes;
  const int warps = blockDim.x / warp_lanes;
  const std::int64_t tiles_down = (rows + warp_lanes - 1) / warp_lanes;
  const std::int64_t tiles = tiles_down * ((cols + warp_lanes - 1) / warp_lanes);
  for (std::int64_t t = blockIdx.x; t < tiles; t += gridDim.x) {
    const std::int64_t top = t % tiles_down * warp_lanes;
    const std::int64_t left = t / tiles_down * warp_lanes;
    for (int k = threadIdx.x / warp_lanes; k < warp_lanes; k += warps) {
      if (top + lane < rows && left + k < cols)
        tile[k][lane] = from[(left + k) * rows + top + lane];
    }
    __syncthreads();
    for (int k = threadIdx.x / warp_lanes; k < warp_lanes; k += warps) {
      if (top + k < rows && left + lane < cols) to[(top + k) * cols + left + lane] = tile[lane][k];
    }
    __syncthreads();
  }
}

}  // namespace

void sample_dense_product(Gpu& gpu, SparseRef product, ArrayRef left, ArrayRef right,
                          std::int64_t inner) {
  const int lanes = lanes_for(static_cast<double>(inner) / 8);
  with_field(product.values.element, [&]<class T>(T) {
    launch(gpu, sample_entries<T>, covering_grid(product.pattern.entries * lanes),
           static_cast<T*>(product.values.data), PatternView<>::of(product.pattern),
           static_cast<const T*>(left.data), static_cast<const T*>(right.data), inner, lanes);
  });
}

void repeatable_spmm(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x) {
  if (y.size == 0) return;
  const std::int64_t columns = y.size / matrix.pattern.rows;
  with_field(y.element, [&]<class T>(T) {
    if (columns < 32 || sizeof(T) > 8) return launch_columns<T, 8>(gpu, y, matrix, x, columns);
    launch_columns<T, sizeof(T) <= 8 ? 16 : 8>(gpu, y, matrix, x, columns);
  });
}

void transpose_dense(Gpu& gpu, ArrayRef to, ArrayRef from, std::int64_t rows) {
  const std::int64_t cols = from.size / rows;
  const std::int64_t tiles =
      ((rows + warp_lanes - 1) / warp_lanes) * ((cols + warp_lanes - 1) / warp_lanes);
  with_field(to.element, [&]<class T>(T) {
    launch(gpu, transpose_tiles<T>, covering_grid(tiles * 128, 128), static_cast<T*>(to.data),
           static_cast<const T*>(from.data), rows, cols);
  });
}

}  // namespace lazysparse::detail::cuda
