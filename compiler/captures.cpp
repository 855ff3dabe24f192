#include "compiler/captures.hpp"

#include <algorithm>

#include "compiler/reflection.hpp"

namespace lazysparse::detail {

Ins captures_of(const Program& program, int body) {
  const Region& region = program.regions[body];
  std::vector<SlotId> read = region.results;
  for (const Step& step : region.steps)
    read.insert(read.end(), step.reads.begin(), step.reads.end());
  std::ranges::sort(read);
  read.erase(std::unique(read.begin(), read.end()), read.end());
  Ins captured;
  for (const SlotId id : read) {
    const Slot& slot = program.slots[id];
    if (slot.region != body && slot.home != Home::constant && slot.home != Home::formula) {
      captured.push_back({id});
    }
  }
  return captured;
}

void record_captures(Program& program) {
  for (std::size_t region = program.regions.size(); region-- > 0;) {
    for (Step& step : program.regions[region].steps) {
      auto* loop = std::get_if<Loop>(&step.action);
      if (loop == nullptr) continue;
      loop->captured = captures_of(program, loop->form.body);
      record_effects(step, program);
    }
  }
}

}  // namespace lazysparse::detail
