#pragma once

#include <utility>

#include "runtime/backend/row_kernels.hpp"
#include "runtime/cpu/rows/interpreter.hpp"

namespace lazysparse::detail::cpu {

class HostRowKernels final : public RowKernels {
 public:
  HostRowKernels(Team team, std::shared_ptr<Pool> pool)
      : team_(team), pool_(std::move(pool)), interpreter_(team) {}

  std::shared_ptr<RowKernel> prepare(const std::vector<Instruction>& instructions,
                                     bool generated) override;
  void launch(RowKernel& kernel, const RowLaunch& launch) override;
  OpaquePtr lay_out_slices(const Pattern& pattern) override;
  OpaquePtr pack_values(const Opaque& layout, const Pattern& pattern, ArrayRef values) override;
  void run_loop(const ResidentLoop& loop) override;

 private:
  Team team_;
  std::shared_ptr<Pool> pool_;
  Interpreter interpreter_;
};

}  // namespace lazysparse::detail::cpu
