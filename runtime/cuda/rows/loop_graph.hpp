// Some iterations of a resident loop as a CUDA graph, inside a WHILE node where that works.
#pragma once

#include <memory>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

class LoopGraph {
 public:
  /// Null if the iterations, an even number, cannot be captured.
  [[nodiscard]] static std::unique_ptr<LoopGraph> capture(cudaStream_t stream,
                                                          const ResidentLoop& loop,
                                                          int iterations_per_trip);
  LoopGraph() = default;
  LoopGraph(const LoopGraph&) = delete;
  LoopGraph& operator=(const LoopGraph&) = delete;
  /// Waits for the last launch.
  ~LoopGraph();

  void launch(Gpu& gpu);
  /// Otherwise a launch is a single trip.
  [[nodiscard]] bool runs_to_the_end() const { return runs_to_the_end_; }

 private:
  cudaGraphExec_t executable_ = nullptr;
  cudaEvent_t finished_ = nullptr;
  bool runs_to_the_end_ = false;
};

}  // namespace lazysparse::detail::cuda
