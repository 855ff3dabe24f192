#include "runtime/execution/shortage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/reflection.hpp"

namespace lazysparse::detail {

Demand largest_demand(const Program& program, const Region& region, Home home) {
  Demand largest;
  for (const Step& step : region.steps) {
    // A loop may only pass on its state, which may be the memory of a view.
    if (home == Home::owned && std::holds_alternative<Loop>(step.action)) continue;
    for (const SlotId id : step.writes) {
      const Slot& slot = program.slots[id];
      if (slot.home == home && slot.extent.is_known() && slot.bytes() >= largest.bytes)
        largest = {&step, slot.bytes()};
    }
  }
  return largest;
}

std::vector<std::uint8_t> value_bytes_an_entry(const Program& program) {
  std::vector<std::uint8_t> widest(program.slots.size());
  for (const Region& region : program.regions) {
    for (const Step& step : region.steps) {
      for (const SlotId id : step.writes) {
        const Slot& slot = program.slots[id];
        const SlotId of = slot.extent.of;
        if (slot.kind != SlotKind::array || of == no_slot || slot.extent.times != no_slot) continue;
        if (program.slots[of].region != slot.region) continue;  // an inner loop may never run
        widest[of] = std::max(widest[of], static_cast<std::uint8_t>(size_of(slot.element)));
      }
    }
  }
  return widest;
}

void throw_in_step(const Step& step, std::string_view message) {
  constexpr std::string_view mark = "(In the step";
  if (message.find(mark) != std::string_view::npos) throw OutOfMemory(std::string(message));
  throw OutOfMemory(fmt::format("{} {} '{}'.)", message, mark, name_of(step.action)));
}

}  // namespace lazysparse::detail
