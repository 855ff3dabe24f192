// Loops and reductions that all threads of a block run together.
#pragma once

#include <cstdint>

#include "runtime/cuda/device/row_products.cuh"

namespace lazysparse::detail::cuda {

struct Block {
  template <class F>
  __device__ void each(std::int64_t begin, std::int64_t end, const F& f) const {
    __syncthreads();
    for (std::int64_t i = begin + threadIdx.x; i < end; i += blockDim.x) f(i);
    __syncthreads();
  }

  template <class F>
  __device__ auto sum(std::int64_t begin, std::int64_t end, const F& f) const {
    using T = decltype(f(begin));
    T total{};
#pragma unroll 4
    for (std::int64_t i = begin + threadIdx.x; i < end; i += blockDim.x) total = total + f(i);
    return combine(total, T{}, [](T value) { return sum_over_lanes(value, warp_lanes); });
  }

  template <class F>
  __device__ double greatest(std::int64_t begin, std::int64_t end, const F& f) const {
    double most = -math::infinity();
    for (std::int64_t i = begin + threadIdx.x; i < end; i += blockDim.x) most = fmax(most, f(i));
    return combine(most, -math::infinity(), [](double value) {
      for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
        value = fmax(value, __shfl_xor_sync(whole_warp, value, distance));
      }
      return value;
    });
  }

  template <class T, class OverWarp>
  __device__ static T combine(T value, T neutral, const OverWarp& over_warp) {
    __shared__ T of_warps[warp_lanes];
    const unsigned lane = threadIdx.x % warp_lanes;
    value = over_warp(value);
    __syncthreads();
    if (lane == 0) of_warps[threadIdx.x / warp_lanes] = value;
    __syncthreads();
    return over_warp(lane < blockDim.x / warp_lanes ? of_warps[lane] : neutral);
  }
};

}  // namespace lazysparse::detail::cuda
