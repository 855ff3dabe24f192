#include "compiler/passes/plan_memory.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "compiler/in_place.hpp"
#include "compiler/step_order.hpp"

namespace lazysparse::detail {
namespace {

constexpr std::int64_t alignment = 256;

/// Whatever is cached, or passed to a cache, a loop, a solver or the user, needs an identity.
std::vector<bool> slots_with_identity(const Program& program) {
  std::vector<bool> identity(program.slots.size());
  for (const Region& region : program.regions) {
    for (const SlotId id : region.results) identity[id] = true;
    for (const Step& step : region.steps) {
      if (!step.is_cached() && can_be_cached(step.action)) continue;
      for (const SlotId id : step.writes) identity[id] = true;
      if (const auto* loop = std::get_if<Loop>(&step.action)) {
        for (const In start : loop->start) identity[start.id] = true;
        identity[loop->status.id] = true;
      } else {
        for (const SlotId id : step.reads) identity[id] = true;
      }
    }
  }
  return identity;
}

struct Lifetime {
  int last_step = -1;
  Clock accesses;
  bool is_result = false;
  /// Of its block in the workspace; 0 once another slot has taken that over.
  std::int64_t capacity = 0;
};

class RegionPlanner {
 public:
  RegionPlanner(Program& program, int index, std::vector<Lifetime>& lifetimes)
      : program_(program),
        index_(index),
        region_(program.regions[index]),
        clocks_(clocks_of(region_)),
        lifetimes_(lifetimes) {}

  void run(const std::vector<bool>& identity) {
    const int count = static_cast<int>(region_.steps.size());
    for (int k = 0; k < count; ++k) {
      for_each_own_slot(k, [&](SlotId id) {
        lifetimes_[id].last_step = lifetimes_[id].accesses.latest[region_.steps[k].stream] = k;
      });
    }
    for (const SlotId id : region_.results) lifetimes_[id].is_result = true;

    for (int k = 0; k < count; ++k) {
      for (const SlotId id : region_.steps[k].writes) {
        const Slot& slot = program_.slots[id];
        if (slot.home == Home::owned && !identity[id] && slot.extent.is_known()) place(id, k);
      }
      for_each_own_slot(k, [&](SlotId id) {
        if (lifetimes_[id].last_step == k) retire(id, k);
      });
    }
  }

 private:
  struct Block {
    std::int64_t offset;
    Clock accesses;
  };

  template <class Visit>
  void for_each_own_slot(int k, Visit visit) {
    for (const auto* ids : {&region_.steps[k].reads, &region_.steps[k].writes}) {
      for (const SlotId id : *ids) {
        const Slot& slot = program_.slots[id];
        const bool has_memory = slot.home == Home::owned || slot.home == Home::scratch;
        if (has_memory && slot.region == index_) visit(id);
      }
    }
  }

  bool overwrite_dead_operand(SlotId id, int k) {
    for (const SlotId operand : region_.steps[k].reads) {
      Lifetime& dead = lifetimes_[operand];
      if (program_.slots[operand].region == index_ && dead.capacity > 0 && dead.last_step == k &&
          clocks_[k].includes(dead.accesses) &&
          can_overwrite(region_.steps[k], program_, id, operand)) {
        program_.slots[id].offset = program_.slots[operand].offset;
        std::swap(lifetimes_[id].capacity, dead.capacity);
        return true;
      }
    }
    return false;
  }

  void place(SlotId id, int k) {
    Slot& slot = program_.slots[id];
    slot.home = Home::scratch;
    if (overwrite_dead_operand(id, k)) return;

    // No device has this much, and the sums below cannot overflow.
    constexpr std::int64_t too_much = std::numeric_limits<std::int64_t>::max() / 4;
    const std::int64_t bytes = (std::min(slot.bytes(), too_much) / alignment + 1) * alignment;
    int tries = 8;
    for (auto block = free_.lower_bound(bytes); block != free_.end() && tries-- > 0; ++block) {
      if (block->first > 2 * bytes) break;
      if (!clocks_[k].includes(block->second.accesses)) continue;
      slot.offset = block->second.offset;
      lifetimes_[id].capacity = block->first;
      free_.erase(block);
      return;
    }
    slot.offset = region_.workspace_bytes;
    lifetimes_[id].capacity = bytes;
    region_.workspace_bytes = std::min(region_.workspace_bytes + bytes, too_much);
  }

  void retire(SlotId id, int k) {
    Lifetime& lifetime = lifetimes_[id];
    lifetime.last_step = -1;
    if (lifetime.capacity > 0) {
      free_.emplace(lifetime.capacity, Block{program_.slots[id].offset, lifetime.accesses});
      lifetime.capacity = 0;
    }
    // The pool follows the main stream. What that has not waited for is kept to the end.
    Step& step = region_.steps[k];
    if (program_.slots[id].home == Home::owned && !lifetime.is_result && !region_.resident &&
        step.stream == 0 && clocks_[k].includes(lifetime.accesses)) {
      step.releases.push_back(id);
    }
  }

  Program& program_;
  int index_;
  Region& region_;
  std::vector<Clock> clocks_;
  std::vector<Lifetime>& lifetimes_;
  std::multimap<std::int64_t, Block> free_;
};

}  // namespace

void plan_memory(Program& program) {
  const std::vector<bool> identity = slots_with_identity(program);
  std::vector<Lifetime> lifetimes(program.slots.size());
  for (int index = 0; index < static_cast<int>(program.regions.size()); ++index) {
    RegionPlanner(program, index, lifetimes).run(identity);
  }
}

}  // namespace lazysparse::detail
