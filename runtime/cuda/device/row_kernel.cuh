// All that the kernel of a fused step is made of. The build embeds these headers for NVRTC.
#pragma once

#include "runtime/cuda/device/grid_reduction.cuh"
#include "runtime/cuda/device/packed_product.cuh"

namespace lazysparse::detail::cuda {

/// For a kernel that was launched to overlap the end of the previous one. Nothing may touch memory
/// before this. Letting the next kernel start any earlier spreads its blocks unevenly, and is
/// slower.
__device__ __forceinline__ void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// True if the step belongs to a loop that is over, whose status it then passes on.
__device__ __forceinline__ bool skips_iteration(const RowTask& task) {
  const long long status = task.guard == nullptr ? 0 : *task.guard;
  if (status == 0) return false;
  if (task.forward != nullptr && blockIdx.x == 0 && threadIdx.x == 0) *task.forward = status;
  return true;
}

}  // namespace lazysparse::detail::cuda
