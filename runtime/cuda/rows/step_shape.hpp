// What the instructions of a fused step ask of the grid that runs it.
#pragma once

#include <span>

#include "compiler/instruction.hpp"
#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::cuda {

struct StepShape {
  explicit StepShape(std::span<const Instruction> instructions) {
    for (const Instruction& instruction : instructions) {
      has_rows |= instruction.phase == Phase::rows;
      has_after |= instruction.phase == Phase::after;
      if (instruction.code == Code::reduce) {
        parts += math::part_count(instruction.reduction, instruction.argument_type);
      }
    }
  }

  bool has_rows = false;
  bool has_after = false;
  /// Of all its accumulators.
  int parts = 0;
};

}  // namespace lazysparse::detail::cuda
