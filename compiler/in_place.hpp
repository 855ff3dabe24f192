#pragma once

#include <algorithm>

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Whether the step can write `result` over `operand`: each row must read only its own item of it.
inline bool can_overwrite(const Step& step, const Program& program, SlotId result, SlotId operand) {
  const auto* fused = std::get_if<Fused>(&step.action);
  const Slot& to = program.slots[result];
  const Slot& from = program.slots[operand];
  if (fused == nullptr || to.kind != SlotKind::array || from.kind != SlotKind::array ||
      to.element != from.element || to.extent != from.extent) {
    return false;
  }
  const auto position = std::ranges::find(fused->reads, operand, &In::id) - fused->reads.begin();
  return position < std::ssize(fused->reads) &&
         std::ranges::none_of(fused->instructions, [&](const Instruction& instruction) {
           return instruction.code != Code::load &&
                  std::ranges::count(instruction.operands, position) > 0;
         });
}

}  // namespace lazysparse::detail
