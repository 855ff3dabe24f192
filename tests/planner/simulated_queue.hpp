// Streams as lists of tasks, which run only when the host waits, in a random order that respects
// the streams and their events and nothing else.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/backend/queue.hpp"

namespace lazysparse::test {

class SimulatedQueue final : public detail::Queue {
 public:
  /// The memory is that of `host`.
  SimulatedQueue(std::shared_ptr<detail::Queue> host, const detail::Target& target, unsigned seed)
      : host_(std::move(host)), target_(target), random_(seed) {}

  /// What a capture has recorded. Each call queues its part again.
  struct Graph {
    ~Graph() {
      for (const detail::Signal& gone : signals) *gone = true;
    }
    std::vector<std::function<void()>> calls;
    std::vector<detail::Signal> signals;
  };

  void enqueue(int stream, std::function<void()> work);
  /// Finishes the main stream. The others get only as far as chance and events take them.
  void finish();

  void begin_capture();
  std::unique_ptr<Graph> end_capture() { return std::move(graph_); }

  [[nodiscard]] detail::Target target() const override { return target_; }
  [[nodiscard]] std::string location() const override { return "cuda:simulated"; }
  [[nodiscard]] std::string hardware() const override { return "no hardware"; }

  /// Every byte is 0xff, which is NaN as a number and -1 as an index.
  void* allocate(std::int64_t bytes) override;
  void release(void* block) noexcept override;
  void after_queued_work(const std::function<void()>& action) noexcept override;

  /// It knows only its own blocks, not those in which the CPU's kernels make patterns.
  [[nodiscard]] bool is_in(Memory memory, const void* address) override;

  void upload(void* to, const void* from, std::int64_t bytes) override;
  void download(void* to, const void* from, std::int64_t bytes) override;
  void copy(void* to, const void* from, std::int64_t bytes) override;
  bool equal(const void* a, const void* b, std::int64_t bytes) override;
  void synchronize() override;

  [[nodiscard]] bool can_be_captured() const override { return true; }
  [[nodiscard]] std::uint64_t capture() const override { return graph_ ? captures_ : 0; }
  void watch_capture(const detail::Signal& gone) override { graph_->signals.push_back(gone); }

  void record(int stream, int event) override;
  void wait(int stream, int event) override;

  [[nodiscard]] bool has_ranges() const override { return ranges.has_value(); }
  void open_range(const std::string& name) override {
    ranges->push_back(std::string(open_ranges++, ' ') + name);
  }
  void close_range() noexcept override { --open_ranges; }

  /// Once set: the ranges so far, each indented by its depth.
  std::optional<std::vector<std::string>> ranges;
  int open_ranges = 0;
  /// How often the host has waited for a result.
  int reads = 0;
  /// For faults: whether an allocation finds room, and what comes before each kernel and copy.
  std::function<bool()> has_room = [] { return true; };
  std::function<void()> before_call = [] {};

 private:
  struct Task {
    std::function<void()> work;
    /// It cannot start before this is set.
    std::shared_ptr<const bool> gate;
  };

  void run_until(const std::function<bool()>& is_done);

  std::shared_ptr<detail::Queue> host_;
  detail::Target target_;
  std::mt19937 random_;
  /// From the end of each block to its start.
  std::map<const void*, const void*> blocks_;
  std::array<std::deque<Task>, detail::most_streams> streams_;
  std::unordered_map<int, std::shared_ptr<bool>> events_;
  std::uint64_t captures_ = 0;
  std::unique_ptr<Graph> graph_;
};

}  // namespace lazysparse::test
