#include <stdexcept>

#include "tests/failing_cuda/leftovers.hpp"

namespace lazysparse::test {
namespace {

__global__ void fill_words(Leftovers leftovers, int count) {
  extern __shared__ volatile int words[];
  for (int k = threadIdx.x; k < count; k += blockDim.x) {
    unsigned mixed = (k + leftovers.seed * 7919) * 2654435761U;
    mixed = (mixed ^ mixed >> 15) * 2246822519U;
    words[k] = leftovers.least + static_cast<int>((mixed ^ mixed >> 13) % leftovers.choices);
  }
  __nanosleep(3000);  // so that the blocks spread over all multiprocessors
}

__device__ int found_word;

__global__ void find_word() {
  extern __shared__ volatile int words[];
  found_word = words[100];
}

void require_success(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

int of_current_gpu(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  require_success(cudaGetDevice(&device));
  require_success(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

}  // namespace

void leave_in_shared_memory(Leftovers leftovers, cudaStream_t stream) {
  const int bytes = of_current_gpu(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  const int blocks = of_current_gpu(cudaDevAttrMultiProcessorCount);
  require_success(
      cudaFuncSetAttribute(fill_words, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  fill_words<<<blocks, 1024, bytes, stream>>>(leftovers, bytes / 4);
  require_success(cudaGetLastError());
}

int left_in_shared_memory(cudaStream_t stream) {
  int word = 0;
  find_word<<<1, 1, 1024, stream>>>();
  require_success(cudaStreamSynchronize(stream));
  require_success(cudaMemcpyFromSymbol(&word, found_word, sizeof(word)));
  return word;
}

}  // namespace lazysparse::test
