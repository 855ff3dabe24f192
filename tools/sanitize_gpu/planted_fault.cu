// planted_fault memcheck|initcheck|racecheck: commits a fault that the named tool must report.
// It exits with 0, so that only the tool can make a run fail.
#include <cuda_runtime.h>

#include <string_view>

// Racecheck is kept to the kernels of this namespace.
namespace lazysparse {

__global__ void write_past_the_end(int* items) { items[threadIdx.x + 1] = 1; }

__global__ void read_unwritten(int* items) { ++items[threadIdx.x]; }

__global__ void read_without_a_barrier(int* items) {
  __shared__ volatile int word;
  if (threadIdx.x == 0) word = 1;
  items[threadIdx.x] = word;
}

}  // namespace lazysparse

int main(int argc, char** argv) {
  constexpr int threads = 64;
  const std::string_view tool = argc > 1 ? argv[1] : "";
  const auto kernel = tool == "memcheck"    ? lazysparse::write_past_the_end
                      : tool == "initcheck" ? lazysparse::read_unwritten
                                            : lazysparse::read_without_a_barrier;
  int* items = nullptr;
  cudaMalloc(&items, threads * sizeof(int));

  // In a graph, as the library's replayed kernels are.
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  kernel<<<1, threads, 0, cudaStreamPerThread>>>(items);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
}
