// The prebuilt kernel that runs any fused step.
#pragma once

namespace lazysparse::detail::cuda {

inline constexpr int interpreter_block_threads = 256;

/// For cudaLaunchKernel. It takes a RowTask, RowOperands<most_operands> and an InterpretedStep,
/// and shared memory for the step's words of every thread.
[[nodiscard]] const void* interpreting_kernel();

}  // namespace lazysparse::detail::cuda
