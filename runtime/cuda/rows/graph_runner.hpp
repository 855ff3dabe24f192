// Runs resident loops and repeated steps, as graphs where that pays and works.
#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <memory>

#include "runtime/cuda/rows/captured_graph.hpp"

namespace lazysparse::detail::cuda {

class GraphRunner {
 public:
  static constexpr std::size_t most_graphs = 256;
  /// The latest graph stays even if it is larger.
  static constexpr std::int64_t most_bytes = std::int64_t{128} << 20;

  void run(Gpu& gpu, const ResidentLoop& loop);
  /// Work becomes a graph when it comes a second time, since its addresses may never recur.
  void replay(Gpu& gpu, const Digest& identity, const std::function<void()>& work);
  void forget_graphs();
  [[nodiscard]] std::int64_t graph_launches() const { return graph_launches_; }

 private:
  struct Known {
    [[nodiscard]] std::int64_t bytes() const { return graph ? graph->bytes() : 0; }

    Digest identity;
    /// Null for work that cannot be a graph, so that it is tried only once.
    std::unique_ptr<CapturedGraph> graph;
  };

  /// Moves it to the front.
  bool recall(const Digest& identity);
  /// Puts it at the front. `status` is as for CapturedGraph.
  void record(Gpu& gpu, const Digest& identity, const std::function<void()>& work,
              const std::int64_t* status);
  void drop_excess();

  /// The most recently used comes first.
  std::list<Known> known_;
  /// Apart from the graphs, so that work which never recurs cannot push those out.
  std::deque<Digest> seen_once_;
  std::int64_t graph_launches_ = 0;
};

}  // namespace lazysparse::detail::cuda
