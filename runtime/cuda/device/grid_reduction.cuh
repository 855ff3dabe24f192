// Merges the accumulators of all threads, in an order that only the shape of the grid decides.
#pragma once

#include "runtime/cuda/device/row_task.hpp"
#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::cuda {

/// The parts of one or more accumulators, which travel together so that their latencies overlap.
template <int Count>
struct Parts {
  Reduction kinds[Count];
  double values[Count];

  __device__ __forceinline__ void merge(int k, double other) {
    values[k] = math::merge_parts(kinds[k], values[k], other);
  }

  __device__ __forceinline__ void clear() {
#pragma unroll
    for (int k = 0; k < Count; ++k) values[k] = math::empty_part(kinds[k]);
  }

  /// Lane 0 gets the result.
  __device__ __forceinline__ void merge_over_warp() {
#pragma unroll
    for (int step = warp_lanes / 2; step > 0; step /= 2) {
#pragma unroll
      for (int k = 0; k < Count; ++k) merge(k, __shfl_down_sync(whole_warp, values[k], step));
    }
  }

  /// Thread 0 gets the result.
  __device__ __forceinline__ void merge_over_block() {
    __shared__ double of_warp[Count][warp_lanes];
    merge_over_warp();
    __syncthreads();  // the previous call may still be reading
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (threadIdx.x % warp_lanes == 0) of_warp[k][threadIdx.x / warp_lanes] = values[k];
    }
    __syncthreads();
    if (threadIdx.x >= warp_lanes) return;
    clear();
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (threadIdx.x < blockDim.x / warp_lanes) values[k] = of_warp[k][threadIdx.x];
    }
    merge_over_warp();
  }

  /// True for the one thread that has the result, and only when all blocks have got here. Part k of
  /// block b passes through mailbox[k * blocks + b].
  ///
  /// The last block waits for the others, which wait for nothing. A word is its own flag, which
  /// saves the fence and the atomic counter of the usual scheme.
  __device__ __forceinline__ bool merge_over_grid(volatile unsigned long long* mailbox) {
    const unsigned last_block = gridDim.x - 1;
    merge_over_block();
    if (last_block == 0) return threadIdx.x == 0;
    if (blockIdx.x != last_block) {
      if (threadIdx.x == 0) post(mailbox + blockIdx.x);
      return false;
    }
    if (threadIdx.x != 0) clear();
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < last_block; block += blockDim.x) {
      collect(mailbox + block);
    }
    merge_over_block();
    return threadIdx.x == 0;
  }

 private:
  /// Inverted bits are zero only for one NaN, and another takes its place.
  __device__ __forceinline__ void post(volatile unsigned long long* words) const {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      const unsigned long long word = ~__double_as_longlong(values[k]);
      words[k * gridDim.x] = word == 0 ? 1 : word;
    }
  }

  __device__ __forceinline__ void collect(volatile unsigned long long* words) {
    unsigned long long posted[Count];
    for (bool complete = false; !complete;) {
      complete = true;
#pragma unroll
      for (int k = 0; k < Count; ++k) {
        posted[k] = words[k * gridDim.x];
        complete &= posted[k] != 0;
      }
    }
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      words[k * gridDim.x] = 0;
      merge(k, __longlong_as_double(~posted[k]));
    }
  }
};

}  // namespace lazysparse::detail::cuda
