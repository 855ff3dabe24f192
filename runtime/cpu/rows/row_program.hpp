// A fused step, translated for the interpreter.
#pragma once

#include <vector>

#include "runtime/backend/row_kernels.hpp"
#include "runtime/cpu/rows/accesses.hpp"
#include "runtime/cpu/rows/reductions.hpp"

namespace lazysparse::detail::cpu {

struct RowProgram final : RowKernel {
  /// A register of the rows phase that lives in an operand, so that nothing is copied.
  struct Window {
    int register_number = 0;
    int operand = 0;
    std::int64_t item_bytes = 0;
  };
  struct Load {
    Window window;
    /// The stored operands that are written while the register is still needed. If one of them is
    /// the loaded array, then `copy` runs in place of the window.
    std::vector<int> early_stores;
    Operation copy;
  };
  /// A register of the rows phase that lives in a thread's scratch.
  struct Temporary {
    int register_number = 0;
    std::int64_t offset = 0;
  };
  /// A scalar that the rows read, repeated to fill a block.
  struct Uniform {
    Temporary place;
    Broadcast broadcast = nullptr;
  };
  struct Total {
    int register_number = 0;
    Reduction reduction = Reduction::sum;
    Reducer reducer;
  };

  /// Throws std::logic_error for an instruction that has no meaning.
  explicit RowProgram(const std::vector<Instruction>& instructions);

  int register_count = 0;
  std::vector<Operation> before;
  std::vector<Operation> rows;
  std::vector<Operation> after;

  std::vector<Load> loads;
  /// Results that are computed straight into their arrays.
  std::vector<Window> direct_stores;
  std::vector<Temporary> temporaries;
  std::vector<Uniform> uniforms;
  std::vector<Total> totals;
  std::int64_t scratch_bytes = 0;

  /// The patterns and layouts of its products.
  std::vector<int> matrices;
  /// How much heavier than the lightest step a row is, apart from products.
  std::int64_t weight = 1;
};

}  // namespace lazysparse::detail::cpu
