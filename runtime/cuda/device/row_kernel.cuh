// All that the kernel of a fused step is made of. The build embeds these headers for NVRTC.
#pragma once

#include "runtime/cuda/device/grid_reduction.cuh"
#include "runtime/cuda/device/packed_product.cuh"

namespace lazysparse::detail::cuda {

/// For a kernel that was launched to overlap the end of the previous one. Nothing may touch memory
/// before this.
__device__ __forceinline__ void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Hides the launch of the next kernel behind a reduction. Before the rows are done, that would
/// spread its blocks unevenly.
__device__ __forceinline__ void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ __forceinline__ bool is_loop_over(const RowTask& task) {
  return task.guard != nullptr && *task.guard != 0;
}

/// What a step does in place of its work once its loop is over.
__device__ __forceinline__ void pass_on_status(const RowTask& task) {
  if (task.forward != nullptr && blockIdx.x == 0 && threadIdx.x == 0) *task.forward = *task.guard;
}

}  // namespace lazysparse::detail::cuda
