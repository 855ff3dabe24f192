// Integer sums and maxima over a grid. Unlike floating-point ones, they are the same in any order.
#pragma once

#include "runtime/cuda/launch.cuh"

namespace lazysparse::detail::cuda {

using Tally = unsigned long long;

struct Sum {
  __device__ static Tally of(Tally a, Tally b) { return a + b; }
  __device__ static void into(Tally* total, Tally value) { atomicAdd(total, value); }
};

struct Largest {
  __device__ static Tally of(Tally a, Tally b) { return a < b ? b : a; }
  __device__ static void into(Tally* total, Tally value) { atomicMax(total, value); }
};

/// Called by a whole warp. Each lane gets the result of its team.
template <class Combine>
__device__ Tally combine_lanes(Tally value, int lanes) {
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    value = Combine::of(value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
}

/// Called by all threads of a block, which then costs one atomic operation in global memory.
template <class Combine>
__device__ void tally(Tally* total, Tally value) {
  __shared__ Tally of_warps[warp_lanes];
  value = combine_lanes<Combine>(value, warp_lanes);
  if (threadIdx.x % warp_lanes == 0) of_warps[threadIdx.x / warp_lanes] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned w = 1; w < blockDim.x / warp_lanes; ++w) value = Combine::of(value, of_warps[w]);
    Combine::into(total, value);
  }
  __syncthreads();
}

}  // namespace lazysparse::detail::cuda
