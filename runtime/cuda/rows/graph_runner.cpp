#include "runtime/cuda/rows/graph_runner.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "compiler/operation.hpp"

namespace lazysparse::detail::cuda {
namespace {

static_assert(static_cast<int>(LoopStatus::running) == 0, "kernels compare a status with 0");

/// Vendor calls and kernels set themselves up at first use, which a capture would not survive.
/// These also keep the device busy while the graph is built.
constexpr std::int64_t warm_up_iterations = 2;
/// Up to here, queueing every iteration is cheaper than building a graph.
constexpr std::int64_t most_iterations_without_graph = 4;

/// A trip of the WHILE node costs a few microseconds, which more iterations share. But each makes
/// the graph slower to build, and on average half of the last trip is wasted.
int iterations_per_trip(const ResidentLoop& loop) {
  constexpr std::int64_t most_launches = 64;
  constexpr std::int64_t most_rows = std::int64_t{96} << 20;
  const std::int64_t launches = std::max(loop.launches, 1);
  const std::int64_t fitting = std::min(
      {most_launches / launches, most_rows / launches / std::max<std::int64_t>(loop.rows, 1),
       loop.most_iterations / 4});
  return static_cast<int>(std::clamp<std::int64_t>(fitting, 2, 16) / 2 * 2);
}

void queue_iterations(const ResidentLoop& loop, std::int64_t count) {
  for (std::int64_t k = 0; k < count; ++k) loop.iterate(static_cast<int>(k % 2));
}

/// Waits.
bool is_over(Gpu& gpu, const ResidentLoop& loop) {
  std::array<LoopStatus, 2> status{};
  gpu.download(status.data(), loop.status, sizeof(status));
  return status[0] != LoopStatus::running || status[1] != LoopStatus::running;
}

}  // namespace

bool GraphRunner::recall(const Digest& identity) {
  const auto found = std::ranges::find_if(known_, [&](const Known& known) {
    return known.identity == identity && !(known.graph && known.graph->is_spoilt());
  });
  if (found == known_.end()) return false;
  known_.splice(known_.begin(), known_, found);
  return true;
}

// To destroy a graph is to wait for the whole device. So once there are many, one that has long
// been idle is rewritten if it can be, which is also quicker.
void GraphRunner::record(Gpu& gpu, const Digest& identity, const std::function<void()>& work,
                         const std::int64_t* status) {
  std::vector<std::unique_ptr<CapturedGraph>*> spares;
  std::size_t newer = 0;
  std::int64_t newer_bytes = 0;
  for (Known& known : known_) {
    const bool is_idle = newer++ >= most_graphs / 2 || newer_bytes > most_bytes / 2;
    if (is_idle && known.graph) spares.insert(spares.begin(), &known.graph);
    newer_bytes += known.bytes();
  }
  std::unique_ptr<CapturedGraph> graph;
  gpu.with_own_stream([&] { graph = CapturedGraph::capture(gpu.stream(), work, status, spares); });
  known_.remove_if([&](Known& known) {
    return !known.graph && std::ranges::find(spares, &known.graph) != spares.end();
  });
  known_.push_front({identity, std::move(graph)});
  drop_excess();
}

void GraphRunner::drop_excess() {
  std::int64_t bytes = 0;
  for (const Known& known : known_) bytes += known.bytes();
  while (known_.size() > most_graphs || (bytes > most_bytes && known_.size() > 1)) {
    bytes -= known_.back().bytes();
    known_.pop_back();
  }
}

void GraphRunner::forget_graphs() {
  known_.clear();
  seen_once_.clear();
}

void GraphRunner::replay(Gpu& gpu, const Digest& identity, const std::function<void()>& work) {
  if (!recall(identity)) {
    if (std::erase(seen_once_, identity) == 0) {
      if (seen_once_.size() == most_graphs) seen_once_.pop_back();
      seen_once_.push_front(identity);
      return work();
    }
    record(gpu, identity, work, nullptr);
  }
  if (!known_.front().graph) return work();
  known_.front().graph->launch(gpu);
  ++graph_launches_;
}

void GraphRunner::run(Gpu& gpu, const ResidentLoop& loop) {
  // A skipped step loads operands and discards them. Initcheck objects if they were never written.
  if (!loop.is_direct && host_drives_loops() && is_over(gpu, loop)) return;
  if (loop.is_direct || loop.most_iterations <= most_iterations_without_graph) {
    queue_iterations(loop, loop.most_iterations);
    return;
  }
  if (!recall(loop.identity)) {
    queue_iterations(loop, warm_up_iterations);
    const auto trip = [&] { queue_iterations(loop, iterations_per_trip(loop)); };
    record(gpu, loop.identity, trip, loop.status);
  }
  CapturedGraph* graph = known_.front().graph.get();
  do {
    if (graph == nullptr) {
      queue_iterations(loop, iterations_per_trip(loop));
    } else {
      graph->launch(gpu);
      ++graph_launches_;
      if (graph->runs_to_the_end()) return;
    }
  } while (!is_over(gpu, loop));
}

}  // namespace lazysparse::detail::cuda
