// An upper bound on what some Compute steps take of a fused step's limits.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "compiler/program.hpp"

namespace lazysparse::detail {

class KernelSize {
 public:
  void add(const Program& program, const Compute& compute, bool may_be_stored) {
    for (const In argument : compute.local) add_register(program, argument.id);
    for (const In whole : compute.whole) {
      if (whole.id != no_slot && is_new(~whole.id)) ++operands_;
    }
    instructions_ += compute.code == Code::gather ? 2 : 1;
    reductions_ += compute.code == Code::reduce ? 1 : 0;
    known_.push_back(compute.result.id);
    if (may_be_stored) add_access(program.slots[compute.result.id]);
  }

  [[nodiscard]] bool fits() const {
    return instructions_ <= most_instructions && operands_ <= most_operands &&
           reductions_ <= most_reductions;
  }
  [[nodiscard]] int instructions() const { return instructions_; }
  /// Whether the slot is in a register already.
  [[nodiscard]] bool holds(SlotId id) const {
    return std::ranges::find(known_, id) != known_.end();
  }

 private:
  bool is_new(SlotId key) {
    if (holds(key)) return false;
    known_.push_back(key);
    return true;
  }

  void add_access(const Slot& slot) {
    instructions_ += slot.element == Element::i32 ? 2 : 1;
    ++operands_;
  }

  void add_register(const Program& program, SlotId id) {
    if (!is_new(id)) return;
    if (program.slots[id].home != Home::formula) return add_access(program.slots[id]);
    for (const In argument : program.formulas.at(id).local) add_register(program, argument.id);
    ++instructions_;
  }

  /// Slots in registers, and the complements of those read whole.
  boost::container::small_vector<SlotId, 64> known_;
  int instructions_ = 0;
  int operands_ = 0;
  int reductions_ = 0;
};

}  // namespace lazysparse::detail
