#include "compiler/passes/fuse.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "compiler/captures.hpp"
#include "compiler/fusion/assemble_kernel.hpp"
#include "compiler/fusion/group_steps.hpp"
#include "compiler/reflection.hpp"

namespace lazysparse::detail {
namespace {

using Renames = std::unordered_map<SlotId, SlotId>;

/// What a group computes and also writes to the loop's state, later steps read from there.
void read_from_state(Program& program, Region& region, const std::vector<Group>& groups) {
  Renames renames;
  for (const Group& group : groups) {
    for (const int member : group.members) {
      rename_reads(region.steps[member], program,
                   [&](SlotId id) { return renames.contains(id) ? renames[id] : id; });
    }
    for (const int member : group.members) {
      const Step& step = region.steps[member];
      if (!writes_state(step, program)) continue;
      const SlotId next = step.reads.front();
      const bool made_here = std::ranges::any_of(
          group.members, [&](int other) { return region.steps[other].writes.front() == next; });
      if (made_here && program.slots[next].kind == program.slots[step.writes.front()].kind) {
        renames.try_emplace(next, step.writes.front());
      }
    }
  }
}

bool is_worth_compiling(const Fused& fused, bool in_loop, const Target& target) {
  if (!target.is_gpu() || target.vendor_only) return false;
  // Deterministic mode cannot wait to see what repeats, so it goes by size.
  constexpr std::int64_t many_rows = 10'000;
  return in_loop || (target.deterministic ? fused.rows.count >= many_rows : target.repeated);
}

void fuse_region(Program& program, int index) {
  Region& region = program.regions[index];
  const std::vector<Group> groups = group_steps(program, region);
  if (region.resident) read_from_state(program, region, groups);

  std::unordered_map<SlotId, std::size_t> last_reader;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const int member : groups[g].members) {
      for (const SlotId id : region.steps[member].reads) last_reader[id] = g;
    }
  }
  for (const SlotId id : region.results) last_reader[id] = groups.size();

  std::vector<Step> steps;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    Step& first = region.steps[groups[g].members.front()];
    if (!std::holds_alternative<Compute>(first.action)) {
      steps.push_back(std::move(first));
      continue;
    }
    std::vector<const Compute*> computes;
    for (const int member : groups[g].members) {
      computes.push_back(&std::get<Compute>(region.steps[member].action));
    }
    Fused fused = assemble_kernel(program, computes, [&](SlotId id) {
      return program.slots[id].home == Home::variable || last_reader[id] > g;
    });
    fused.rows = groups[g].rows.value_or(Extent{0});
    fused.generated =
        first.stage != Stage::symbolic && is_worth_compiling(fused, index != 0, program.target);
    steps.push_back({std::move(fused), first.stage});
    record_effects(steps.back(), program);
  }
  region.steps = std::move(steps);
}

}  // namespace

void fuse(Program& program) {
  for (int index = 0; index < static_cast<int>(program.regions.size()); ++index) {
    fuse_region(program, index);
  }
  record_captures(program);
  for (Region& region : program.regions) {
    for (Step& step : region.steps) {
      if (step.is_cached()) step.signature = signature_of(step, program);
    }
  }
}

}  // namespace lazysparse::detail
