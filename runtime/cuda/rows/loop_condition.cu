#include "runtime/cuda/rows/loop_condition.hpp"

namespace lazysparse::detail::cuda {
namespace {

__global__ void set_condition(cudaGraphConditionalHandle condition, const std::int64_t* status) {
  cudaGraphSetConditional(condition, (status[0] | status[1]) == 0);
}

}  // namespace

cudaError_t queue_loop_condition(cudaGraphConditionalHandle condition, const std::int64_t* status,
                                 cudaStream_t stream) {
  void* arguments[] = {&condition, &status};
  return cudaLaunchKernel(set_condition, 1, 1, arguments, 0, stream);
}

}  // namespace lazysparse::detail::cuda
