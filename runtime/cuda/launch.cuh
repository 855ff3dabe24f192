// Launching prebuilt kernels on the main stream.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "runtime/cuda/device/row_task.hpp"
#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

struct Grid {
  std::int64_t blocks = 1;
  int threads = 256;
  std::int64_t shared_bytes = 0;
  /// The second dimension of the blocks.
  std::int64_t layers = 1;
};

inline constexpr std::int64_t most_grid_layers = 0xffff;

/// For a kernel that strides over `items`: a thread each, so that uneven items are evened out.
inline Grid covering_grid(std::int64_t items, int threads = Grid{}.threads) {
  return {std::clamp<std::int64_t>((items + threads - 1) / threads, 1, 1 << 24), threads};
}

/// The same with no more threads than fill the device.
inline Grid striding_grid(const Gpu& gpu, std::int64_t items) {
  return {std::min<std::int64_t>(covering_grid(items).blocks, 8 * gpu.multiprocessors())};
}

/// How many neighbouring threads share `items` of work: a power of two, up to a warp.
inline int lanes_for(double items) {
  int lanes = 1;
  while (lanes < warp_lanes && lanes < items) lanes *= 2;
  return lanes;
}

template <class... Parameters, class... Arguments>
void launch(Gpu& gpu, void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(grid.blocks), static_cast<unsigned>(grid.layers));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = gpu.stream();
  gpu.check(cudaLaunchKernelEx(&config, kernel, arguments...), "a kernel launch");
}

__device__ inline std::int64_t thread_number() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::int64_t thread_count() { return std::int64_t{gridDim.x} * blockDim.x; }

/// The place of a thread where each `lanes` neighbours share an item.
struct Team {
  __device__ static Team of(int lanes) {
    const int shift = __ffs(lanes) - 1;
    return {lanes, static_cast<int>(threadIdx.x) & (lanes - 1), thread_number() >> shift,
            thread_count() >> shift};
  }

  __device__ void advance() { item += teams; }
  /// True for a whole warp or for none of it, so that loops over items may shuffle.
  __device__ bool warp_is_below(std::int64_t items) const {
    return __any_sync(whole_warp, item < items) != 0;
  }

  int lanes;
  int lane;
  std::int64_t item;
  std::int64_t teams;
};

}  // namespace lazysparse::detail::cuda
