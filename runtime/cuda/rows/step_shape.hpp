// What the instructions of a fused step ask of the grid that runs it.
#pragma once

#include <span>
#include <vector>

#include "compiler/instruction.hpp"
#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::cuda {

struct StepShape {
  explicit StepShape(std::span<const Instruction> instructions) {
    for (const Instruction& instruction : instructions) {
      has_rows |= instruction.phase == Phase::rows;
      has_after |= instruction.phase == Phase::after;
      has_packed_product |= instruction.code == Code::packed_product;
      if (instruction.code == Code::product) multiplied_patterns.push_back(instruction.operands[0]);
      if (instruction.code == Code::reduce) {
        parts += math::part_count(instruction.reduction, instruction.argument_type);
      }
    }
  }

  [[nodiscard]] bool can_be_spread() const {
    return !has_packed_product && !multiplied_patterns.empty();
  }

  bool has_packed_product = false;
  /// The operands of its CSR products.
  std::vector<signed char> multiplied_patterns;
  bool has_rows = false;
  bool has_after = false;
  /// Of all its accumulators.
  int parts = 0;
};

}  // namespace lazysparse::detail::cuda
