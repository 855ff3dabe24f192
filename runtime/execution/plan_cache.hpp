// Plans by graph. The first two runs of a graph take a plan that is quick to start. The third takes
// its final one, which spends on packed copies and generated kernels what repeating wins back.
#pragma once

#include <list>
#include <memory>
#include <unordered_map>

#include "runtime/execution/bound_graph.hpp"
#include "runtime/execution/plan.hpp"

namespace lazysparse::detail {

class PlanCache {
 public:
  /// Beyond `most_bytes`, the plans that were used longest ago go. The latest always stays.
  PlanCache(const Target& target, RowKernels& rows, Statistics& counts,
            std::int64_t most_bytes = std::int64_t{64} << 20)
      : target_(target), rows_(rows), counts_(counts), most_bytes_(most_bytes) {}

  /// Counts as a run.
  [[nodiscard]] std::shared_ptr<const Plan> plan_for(BoundGraph& bound);
  /// That of the latest run, or null. It builds nothing and does not count.
  [[nodiscard]] std::shared_ptr<const Plan> latest_plan_for(const BoundGraph& bound) const;
  /// After OutOfMemory: a plan that needs less, which the graph keeps from now on. Null if there is
  /// none, and in deterministic mode, where free memory must not change a result.
  [[nodiscard]] std::shared_ptr<const Plan> leaner_plan_for(BoundGraph& bound);
  /// What the next run is planned for. Marks the inputs that it takes to be steady.
  [[nodiscard]] Target next_target(BoundGraph& bound) const;
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  void clear();

 private:
  struct Entry {
    Digest key;
    std::shared_ptr<const Plan> plan = {};
    int runs = 0;
    /// Of the values in each run before the final plan.
    std::vector<std::vector<Digest>> stamps = {};
    std::int64_t bytes = 0;
  };

  Target target_for(const Entry* entry, BoundGraph& bound) const;
  std::shared_ptr<const Plan> prepare(Program program);
  void store(Entry& entry, std::shared_ptr<const Plan> plan);

  Target target_;
  RowKernels& rows_;
  Statistics& counts_;
  std::int64_t most_bytes_;
  /// The latest used comes first.
  std::list<Entry> entries_;
  std::unordered_map<Digest, std::list<Entry>::iterator, DigestHash> by_key_;
  std::int64_t bytes_ = 0;
};

}  // namespace lazysparse::detail
