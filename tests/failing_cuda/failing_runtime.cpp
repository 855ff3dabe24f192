// Calls of the CUDA runtime that fail when the test says so.
#include "tests/failing_cuda/sabotage.hpp"
#include "tests/support/in_place_of.hpp"

#define REAL(call) decltype(call) real_##call asm("__real_" #call)

#define FAILING(call, parameters, arguments)                                      \
  REAL(call);                                                                     \
  IN_PLACE_OF(call, parameters) {                                                 \
    return sabotage.call_fails() ? cudaErrorInvalidValue : real_##call arguments; \
  }

namespace lazysparse::test {

namespace {

cudaError_t counted(cudaError_t status) {
  if (status == cudaSuccess) ++sabotage.live_objects;
  return status;
}

}  // namespace

REAL(cudaMalloc);
IN_PLACE_OF(cudaMalloc, (void** block, std::size_t bytes)) {
  if (!sabotage.has_room()) return cudaErrorMemoryAllocation;
  return counted(real_cudaMalloc(block, bytes));
}

REAL(cudaFree);
IN_PLACE_OF(cudaFree, (void* block)) {
  if (block != nullptr) --sabotage.live_objects;
  return real_cudaFree(block);
}

REAL(cudaGraphInstantiate);
IN_PLACE_OF(cudaGraphInstantiate,
            (cudaGraphExec_t * made, cudaGraph_t graph, unsigned long long flags)) {
  if (sabotage.call_fails()) return cudaErrorInvalidValue;
  return counted(real_cudaGraphInstantiate(made, graph, flags));
}

REAL(cudaGraphExecDestroy);
IN_PLACE_OF(cudaGraphExecDestroy, (cudaGraphExec_t graph)) {
  --sabotage.live_objects;
  return real_cudaGraphExecDestroy(graph);
}

// The runtime itself must refuse a launch, so that it has the error to report later too.
REAL(cudaLaunchKernelExC);
IN_PLACE_OF(cudaLaunchKernelExC,
            (const cudaLaunchConfig_t* given, const void* kernel, void** arguments)) {
  cudaLaunchConfig_t configuration = *given;
  if (sabotage.call_fails()) configuration.blockDim.x = 0;
  if (sabotage.before_work) sabotage.before_work();
  return real_cudaLaunchKernelExC(&configuration, kernel, arguments);
}

FAILING(cudaMemcpyAsync,
        (void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
        (to, from, bytes, kind, stream))
FAILING(cudaMemsetAsync, (void* to, int value, std::size_t bytes, cudaStream_t stream),
        (to, value, bytes, stream))
FAILING(cudaStreamBeginCapture, (cudaStream_t stream, cudaStreamCaptureMode mode), (stream, mode))
FAILING(cudaGraphLaunch, (cudaGraphExec_t graph, cudaStream_t stream), (graph, stream))

}  // namespace lazysparse::test
