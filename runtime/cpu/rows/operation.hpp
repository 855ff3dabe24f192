// An instruction made ready to run on a block of rows. A scalar is a block of one row.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "compiler/instruction.hpp"
#include "runtime/cpu/team.hpp"
#include "runtime/kernels/row_operand.hpp"

namespace lazysparse::detail::cpu {

/// Enough to hide the cost of a call, and few enough that a step's registers stay in the L1 cache.
inline constexpr int block_rows = 256;

struct Frame;
struct Operation;
using BlockFunction = void (*)(const Operation&, const Frame&);

struct Operation {
  BlockFunction run = nullptr;
  int result = Instruction::none;
  std::array<int, 3> registers{Instruction::none, Instruction::none, Instruction::none};
  std::array<int, 3> operands{Instruction::none, Instruction::none, Instruction::none};
};

/// What one thread is working on.
struct Frame {
  const RowOperand* operands = nullptr;
  Range rows{0, 1};
  /// The items of each register, from the block's first row on. Only those in use are set.
  std::array<void*, most_instructions> registers;

  template <class T>
  [[nodiscard]] T* result(const Operation& operation) const {
    return static_cast<T*>(registers[operation.result]);
  }
  template <class T>
  [[nodiscard]] const T* argument(const Operation& operation, int k) const {
    return static_cast<const T*>(registers[operation.registers[k]]);
  }
  [[nodiscard]] const RowOperand& operand(const Operation& operation, int k) const {
    return operands[operation.operands[k]];
  }
};

/// The items of an operand. A scalar that came by value is moved to `spare`, to have its type.
template <class T>
const T* items_of(const RowOperand& operand, T& spare) {
  if (operand.data != nullptr) return static_cast<const T*>(operand.data);
  std::memcpy(&spare, operand.value, sizeof(T));
  return &spare;
}

}  // namespace lazysparse::detail::cpu
