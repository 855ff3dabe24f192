#include "compiler/passes/stage.hpp"

#include <algorithm>

namespace lazysparse::detail {
namespace {

/// Between two loops or solves, no cached step reads what another kind makes.
void put_cached_steps_first(std::vector<Step>& steps) {
  for (auto first = steps.begin(); first != steps.end();) {
    const auto last = std::find_if_not(first, steps.end(),
                                       [](const Step& step) { return can_be_cached(step.action); });
    std::stable_partition(first, last, [](const Step& step) { return step.is_cached(); });
    first = last == steps.end() ? last : last + 1;
  }
}

}  // namespace

void stage(Program& program) {
  std::vector<bool> identified(program.slots.size());
  for (std::size_t region = program.regions.size(); region-- > 0;) {
    std::vector<Step>& steps = program.regions[region].steps;
    for (auto step = steps.end(); step != steps.begin();) {
      --step;
      if (!can_be_cached(step->action)) continue;
      if (std::ranges::any_of(step->writes, [&](SlotId id) { return identified[id]; })) {
        step->stage = std::min(step->stage, Stage::numeric);
      }
      if (!step->is_cached()) continue;
      for (const SlotId id : step->reads) identified[id] = true;
    }
  }
  for (Region& region : program.regions) put_cached_steps_first(region.steps);
}

}  // namespace lazysparse::detail
