// A fused step with the kernel that runs it, generated or interpreting, and that kernel's grid.
#pragma once

#include <optional>
#include <span>

#include "runtime/cuda/device/row_task.hpp"
#include "runtime/cuda/gpu.hpp"
#include "runtime/cuda/rows/interpreted_step.hpp"
#include "runtime/cuda/rows/step_shape.hpp"

namespace lazysparse::detail::cuda {

/// The size of RowTask::mailbox, which limits the blocks of a step with many reductions.
inline constexpr int mailbox_words = 8192;

class StepKernel final : public RowKernel {
 public:
  /// Without a `generated` kernel, the step is interpreted.
  StepKernel(Gpu& gpu, std::span<const Instruction> instructions, const void* generated);

  void launch(Gpu& gpu, RowTask task, std::span<const RowOperand> operands, int stream);

 private:
  StepShape shape_;
  std::optional<InterpretedStep> interpreted_;
  const void* function_;
  int threads_;
  int shared_bytes_ = 0;
  /// As many as the device runs at once. They stride over the rows.
  int most_blocks_ = 0;
  /// It starts while the previous kernel ends, and waits for that one itself.
  bool overlaps_;
};

}  // namespace lazysparse::detail::cuda
