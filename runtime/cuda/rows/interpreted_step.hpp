// A fused step as the interpreting kernel receives it.
#pragma once

#include <span>

#include "compiler/instruction.hpp"

namespace lazysparse::detail::cuda {

/// Registers are 8-byte words in shared memory, reused once dead so that many warps fit.
struct InterpretedStep {
  // NOLINTBEGIN(modernize-avoid-c-arrays): device code reads these
  Instruction instructions[most_instructions];
  /// The first word of each register. That of a reduction holds its accumulator until the end.
  unsigned char first_word[most_instructions] = {};
  /// Where each phase starts, and where the last one ends.
  int phase_start[4] = {};
  // NOLINTEND(modernize-avoid-c-arrays)
  /// The words that a thread needs.
  int words = 0;
};

[[nodiscard]] InterpretedStep allocate_registers(std::span<const Instruction> instructions);

}  // namespace lazysparse::detail::cuda
