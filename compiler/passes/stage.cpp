#include "compiler/passes/stage.hpp"

#include <algorithm>

namespace lazysparse::detail {

void stage(Program& program) {
  std::vector<bool> identified(program.slots.size());
  for (auto region = program.regions.rbegin(); region != program.regions.rend(); ++region) {
    for (auto step = region->steps.rbegin(); step != region->steps.rend(); ++step) {
      if (!can_be_cached(step->action)) continue;
      if (std::ranges::any_of(step->writes, [&](SlotId id) { return identified[id]; })) {
        step->stage = std::min(step->stage, Stage::numeric);
      }
      if (!step->is_cached()) continue;
      for (const SlotId id : step->reads) identified[id] = true;
    }
  }
}

}  // namespace lazysparse::detail
