// Queued work as a CUDA graph; for a resident loop, inside a WHILE node where that works.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "compiler/digest.hpp"
#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// For compute-sanitizer, which faults on any WHILE node while other processes share the GPU.
[[nodiscard]] bool host_drives_loops();

class CapturedGraph {
 public:
  using Spares = std::span<std::unique_ptr<CapturedGraph>* const>;

  /// Null if the work cannot be captured. With the `status` of a ResidentLoop, it is one trip of
  /// that loop, an even number of iterations. The first of the `spares` that has the work's form is
  /// taken, and made to do it.
  [[nodiscard]] static std::unique_ptr<CapturedGraph> capture(cudaStream_t stream,
                                                              const std::function<void()>& work,
                                                              const std::int64_t* status = nullptr,
                                                              Spares spares = {});
  CapturedGraph() = default;
  CapturedGraph(const CapturedGraph&) = delete;
  CapturedGraph& operator=(const CapturedGraph&) = delete;
  /// Waits for the last launch, and the driver for the whole device.
  ~CapturedGraph();

  void launch(Gpu& gpu);
  /// Otherwise a launch is a single trip.
  [[nodiscard]] bool runs_to_the_end() const { return runs_to_the_end_; }
  /// An attempt to rewrite it has failed, and the manual does not say what that leaves.
  [[nodiscard]] bool is_spoilt() const { return is_spoilt_; }
  /// The driver does not tell. A node holds up to 4 kB of parameters, on the host and on the
  /// device.
  [[nodiscard]] std::int64_t bytes() const { return static_cast<std::int64_t>(nodes_) * (8 << 10); }

 private:
  cudaGraphExec_t executable_ = nullptr;
  cudaEvent_t finished_ = nullptr;
  bool runs_to_the_end_ = false;
  bool is_spoilt_ = false;
  std::size_t nodes_ = 0;
  std::optional<Digest> form_;
};

}  // namespace lazysparse::detail::cuda
