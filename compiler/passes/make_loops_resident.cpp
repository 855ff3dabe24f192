#include "compiler/passes/make_loops_resident.hpp"

#include <algorithm>
#include <utility>

#include "compiler/captures.hpp"
#include "compiler/reflection.hpp"

namespace lazysparse::detail {
namespace {

bool can_be_resident(const Program& program, const LoopForm& form) {
  const auto is_pattern = [&](SlotId id) { return program.slots[id].kind == SlotKind::pattern; };
  return std::ranges::none_of(form.variables, is_pattern) &&
         std::ranges::all_of(program.regions[form.body].steps,
                             [](const Step& step) { return can_be_recorded(step.action); });
}

void add_copy(Program& program, std::vector<Step>& steps, SlotId to, SlotId from) {
  steps.push_back({copy_step(to, from, program.slots[to].extent)});
  record_effects(steps.back(), program);
}

SlotId new_slot_like(Program& program, SlotId model, int region, Home home = Home::owned) {
  const Slot& slot = program.slots[model];
  return program.add_slot({slot.kind, slot.element, slot.extent, {}, home, region});
}

/// The steps that overwrite the state come last, and read no state.
void write_state_back(Program& program, LoopForm& form) {
  Region& body = program.regions[form.body];
  const SlotId status = new_slot_like(program, form.next_status, form.body, Home::variable);
  std::vector<std::pair<SlotId, SlotId>> copies{{status, form.next_status}};
  for (std::size_t k = 0; k < form.variables.size(); ++k) {
    if (form.next[k] != form.variables[k]) copies.emplace_back(form.variables[k], form.next[k]);
  }
  for (auto& [variable, next] : copies) {
    if (program.slots[next].home != Home::variable) continue;
    const SlotId saved = new_slot_like(program, variable, form.body);
    add_copy(program, body.steps, saved, std::exchange(next, saved));
  }
  for (const auto& [variable, next] : copies) add_copy(program, body.steps, variable, next);
  form.next = form.variables;
  form.next_status = status;
  body.results.clear();
}

void make_resident(Program& program, Loop& loop, int region, std::vector<Step>& before) {
  Region& body = program.regions[loop.form.body];
  loop.form.resident = body.resident = true;
  for (Step& step : body.steps) step.stage = Stage::apply;
  write_state_back(program, loop.form);

  for (std::size_t k = 0; k < loop.start.size(); ++k) {
    const SlotId own = new_slot_like(program, loop.form.variables[k], region);
    add_copy(program, before, own, std::exchange(loop.start[k].id, own));
  }
}

}  // namespace

void make_loops_resident(Program& program) {
  if (program.regions.size() == 1) return;
  for (int index = static_cast<int>(program.regions.size()); index-- > 0;) {
    std::vector<Step> steps;
    for (Step& step : program.regions[index].steps) {
      auto* loop = std::get_if<Loop>(&step.action);
      if (loop != nullptr && can_be_resident(program, loop->form)) {
        make_resident(program, *loop, index, steps);
      }
      steps.push_back(std::move(step));
    }
    program.regions[index].steps = std::move(steps);
  }
  record_captures(program);
}

}  // namespace lazysparse::detail
