// The generated kernels of this process: from memory, else from the disk, else compiled.
#pragma once

#include <span>

#include "compiler/instruction.hpp"

namespace lazysparse::detail::cuda {

struct GeneratedKernel {
  /// For cudaLaunchKernel on any device of that architecture, until the process ends. Null if the
  /// step cannot be compiled or loaded here.
  const void* function = nullptr;
  bool compiled_now = false;
};

/// Safe to call from several threads. Kernels are never unloaded, so once they take 256 MB a new
/// one is loaded only if it is `required`.
[[nodiscard]] GeneratedKernel find_generated_kernel(std::span<const Instruction> instructions,
                                                    int architecture, bool required = true);

/// Compiles, on several threads, what find_generated_kernel would otherwise compile in turn.
void compile_side_by_side(std::span<const std::span<const Instruction>> steps, int architecture);

}  // namespace lazysparse::detail::cuda
