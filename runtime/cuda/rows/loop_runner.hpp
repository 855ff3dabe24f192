// Runs resident loops, as graphs where that pays and works.
#pragma once

#include <cstdint>
#include <list>
#include <memory>

#include "runtime/cuda/rows/loop_graph.hpp"

namespace lazysparse::detail::cuda {

class LoopRunner {
 public:
  static constexpr std::size_t most_graphs = 32;

  void run(Gpu& gpu, const ResidentLoop& loop);
  void forget_graphs() { known_.clear(); }
  [[nodiscard]] std::int64_t graph_launches() const { return graph_launches_; }

 private:
  struct KnownLoop {
    Digest identity;
    /// Null for a loop that cannot be a graph, so that it is tried only once.
    std::unique_ptr<LoopGraph> graph;
  };

  /// The most recently used comes first.
  std::list<KnownLoop> known_;
  std::int64_t graph_launches_ = 0;
};

}  // namespace lazysparse::detail::cuda
