#include "compiler/fusion/assemble_kernel.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compiler/fusion/trees.hpp"

namespace lazysparse::detail {
namespace {

using Register = signed char;

class Assembler {
 public:
  explicit Assembler(const Program& program) : program_(program) {}

  void add(const Compute& compute, bool store) {
    const SlotId result = compute.result.id;
    const Register value = evaluate(compute);
    // Other steps of the group still mean the old state when they name it.
    if (program_.slots[result].home != Home::variable) registers_.emplace_back(result, value);
    if (!store) return;

    const Slot& slot = program_.slots[result];
    const Phase phase = slot.kind == SlotKind::array ? Phase::rows : Phase::after;
    Instruction instruction{.code = Code::store, .phase = phase, .type = slot.element};
    instruction.registers[0] = converted(value, slot.element);
    instruction.argument_type = slot.element;
    instruction.operands[0] = static_cast<Register>(fused_.writes.size());
    fused_.writes.push_back({result});
    push(instruction);
  }

  Fused finish() {
    hoist_scalars_that_rows_need();
    std::vector<int> order(code_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](int k) { return std::pair(code_[k].phase, code_[k].code == Code::store); });

    std::vector<Register> renamed(code_.size());
    for (const int k : order) {
      Instruction instruction = code_[k];
      for (Register& argument : instruction.registers) {
        if (argument != Instruction::none) argument = renamed[argument];
      }
      if (instruction.code == Code::store) {
        instruction.operands[0] =
            static_cast<Register>(instruction.operands[0] + fused_.reads.size());
      }
      renamed[k] = static_cast<Register>(fused_.instructions.size());
      fused_.instructions.push_back(instruction);
    }
    return std::move(fused_);
  }

 private:
  Register push(const Instruction& instruction) {
    code_.push_back(instruction);
    return static_cast<Register>(code_.size() - 1);
  }

  Register operand(SlotId id) {
    if (id == no_slot) return Instruction::none;
    Ins& reads = fused_.reads;
    const auto position = std::ranges::find(reads, id, &In::id) - reads.begin();
    if (position == std::ssize(reads)) reads.push_back({id});
    return static_cast<Register>(position);
  }

  Register converted(Register value, Element type) {
    const Instruction& source = code_[value];
    if (source.type == type) return value;
    const Phase phase = source.code == Code::reduce ? Phase::after : source.phase;
    Instruction cast{.phase = phase, .type = type, .argument_type = source.type};
    cast.registers[0] = value;
    return push(cast);
  }

  Register read(SlotId id) {
    const auto known = std::ranges::find(registers_, id, &std::pair<SlotId, Register>::first);
    if (known != registers_.end()) return known->second;
    const Slot& slot = program_.slots[id];
    Register value = 0;
    if (slot.home == Home::formula) {
      value = evaluate(program_.formulas.at(id));
    } else {
      const Phase phase = slot.kind == SlotKind::array ? Phase::rows : Phase::after;
      Instruction load{.code = Code::load, .phase = phase, .type = slot.element};
      load.operands[0] = operand(id);
      value = converted(push(load), register_element(slot.element));
    }
    registers_.emplace_back(id, value);
    return value;
  }

  Register evaluate(const Compute& compute) {
    const Element type = register_element(program_.slots[compute.result.id].element);
    if (compute.code == Code::map && compute.function == Function::cast) {
      return converted(read(compute.local.front().id), type);
    }
    Instruction instruction{compute.code,
                            is_over_rows(compute, program_) ? Phase::rows : Phase::after,
                            compute.function, compute.reduction, type};
    for (std::size_t k = 0; k < compute.local.size(); ++k) {
      instruction.registers[k] = read(compute.local[k].id);
      instruction.argument_type = code_[instruction.registers[k]].type;
    }
    for (std::size_t k = 0; k < compute.whole.size(); ++k) {
      instruction.operands[k] = operand(compute.whole[k].id);
    }
    if (compute.code == Code::gather) {
      instruction.type = program_.slots[compute.whole.front().id].element;
    }
    return converted(push(instruction), type);
  }

  void hoist_scalars_that_rows_need() {
    for (std::size_t k = code_.size(); k-- > 0;) {
      if (code_[k].phase == Phase::after) continue;
      for (const Register argument : code_[k].registers) {
        if (argument != Instruction::none && code_[argument].phase == Phase::after) {
          code_[argument].phase = Phase::before;
        }
      }
    }
  }

  const Program& program_;
  Fused fused_{};
  std::vector<Instruction> code_;
  std::vector<std::pair<SlotId, Register>> registers_;
};

}  // namespace

Fused assemble_kernel(const Program& program, const std::vector<const Compute*>& computes,
                      const std::function<bool(SlotId)>& needs_store) {
  Assembler assembler(program);
  for (const Compute* compute : computes) assembler.add(*compute, needs_store(compute->result.id));
  return assembler.finish();
}

}  // namespace lazysparse::detail
