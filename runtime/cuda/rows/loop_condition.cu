#include <cstdint>

#include "runtime/cuda/rows/loop_condition.hpp"

namespace lazysparse::detail::cuda {
namespace {

__global__ void set_condition(cudaGraphConditionalHandle condition, const std::int64_t* status) {
  cudaGraphSetConditional(condition, (status[0] | status[1]) == 0);
}

}  // namespace

void* loop_condition_kernel() { return reinterpret_cast<void*>(&set_condition); }

}  // namespace lazysparse::detail::cuda
