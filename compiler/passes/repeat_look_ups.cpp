#include "compiler/passes/repeat_look_ups.hpp"

#include <unordered_map>
#include <utility>

#include "compiler/reflection.hpp"

namespace lazysparse::detail {
namespace {

bool is_plain_look_up(const Compute& compute, const Program& program) {
  return (compute.code == Code::entry_row || compute.code == Code::entry_column) &&
         program.slots[compute.local.front().id].home == Home::formula;
}

}  // namespace

void repeat_look_ups(Program& program) {
  std::unordered_map<SlotId, Compute> look_ups;
  for (int index = 0; index < static_cast<int>(program.regions.size()); ++index) {
    std::vector<Step> steps;
    for (Step& step : program.regions[index].steps) {
      if (auto* compute = std::get_if<Compute>(&step.action)) {
        for (In& argument : compute->local) {
          const auto shared = look_ups.find(argument.id);
          if (shared == look_ups.end()) continue;
          // A row takes a search, which is worth repeating only in work that is done once.
          if (shared->second.code == Code::entry_row && step.stage != Stage::symbolic) continue;
          Slot slot = program.slots[argument.id];
          slot.region = index;
          Compute own = shared->second;
          own.result.id = argument.id = program.add_slot(slot);
          steps.push_back({std::move(own), step.stage});
          record_effects(steps.back(), program);
          record_effects(step, program);
        }
        if (is_plain_look_up(*compute, program)) look_ups.emplace(compute->result.id, *compute);
      }
      steps.push_back(std::move(step));
    }
    program.regions[index].steps = std::move(steps);
  }
}

}  // namespace lazysparse::detail
