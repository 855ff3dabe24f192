#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/last_row.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int warps_for_last_row = 16;

template <class T>
__global__ void sum_last_row(T* y, PatternView<> pattern, const T* values, const T* x) {
  __shared__ alignas(T) char memory[warps_for_last_row * sizeof(T)];
  T* const of_warps = reinterpret_cast<T*>(memory);
  const std::int64_t row = pattern.rows - 1;
  T sum{};
#pragma unroll 4
  for (auto k = pattern.offsets[row] + thread_number(); k < pattern.entries; k += thread_count()) {
    sum = sum + values[k] * x[pattern.columns[k]];
  }
  sum = sum_over_lanes(sum, warp_lanes);
  if (threadIdx.x % warp_lanes == 0) of_warps[threadIdx.x / warp_lanes] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < warps_for_last_row; ++warp) sum = sum + of_warps[warp];
  y[row] = sum;
}

}  // namespace

void multiply_last_row(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x) {
  with_field(y.element, [&]<class T>(T) {
    launch(gpu, sum_last_row<T>, Grid{.threads = warps_for_last_row * warp_lanes},
           static_cast<T*>(y.data), PatternView<>::of(matrix.pattern),
           static_cast<const T*>(matrix.values.data), static_cast<const T*>(x.data));
  });
}

}  // namespace lazysparse::detail::cuda
