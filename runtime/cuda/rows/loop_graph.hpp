// A resident loop as a CUDA graph: one WHILE node around some iterations.
#pragma once

#include <memory>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

class LoopGraph {
 public:
  /// Null if the iterations, an even number, cannot be captured or cannot be in a WHILE node.
  [[nodiscard]] static std::unique_ptr<LoopGraph> capture(cudaStream_t stream,
                                                          const ResidentLoop& loop,
                                                          int iterations_per_trip);
  LoopGraph() = default;
  LoopGraph(const LoopGraph&) = delete;
  LoopGraph& operator=(const LoopGraph&) = delete;
  /// Waits for the last launch.
  ~LoopGraph();

  void launch(Gpu& gpu);

 private:
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
  cudaEvent_t finished_ = nullptr;
};

}  // namespace lazysparse::detail::cuda
