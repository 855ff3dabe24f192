#include "runtime/cpu/rows/host_row_kernels.hpp"

#include "compiler/operation.hpp"
#include "runtime/cpu/rows/slices.hpp"

namespace lazysparse::detail::cpu {
namespace {

bool is_running(std::int64_t status) { return LoopStatus{status} == LoopStatus::running; }

}  // namespace

std::shared_ptr<RowKernel> HostRowKernels::prepare(const std::vector<Instruction>& instructions,
                                                   bool /*generated*/) {
  auto program = std::make_shared<RowProgram>(instructions);
  interpreter_.make_room_for(*program);
  return program;
}

void HostRowKernels::launch(RowKernel& kernel, const RowLaunch& launch) {
  if (launch.guard == nullptr || is_running(*launch.guard)) {
    interpreter_.run(static_cast<const RowProgram&>(kernel), launch.operands.data(), launch.rows);
  } else if (launch.forward != nullptr) {
    *launch.forward = *launch.guard;
  }
}

OpaquePtr HostRowKernels::lay_out_slices(const Pattern& pattern) {
  return make_slice_layout(team_, *pool_, pattern);
}

OpaquePtr HostRowKernels::pack_values(const Opaque& layout, const Pattern& /*pattern*/,
                                      ArrayRef values) {
  return make_packed_values(team_, *pool_, layout, values);
}

void HostRowKernels::run_loop(const ResidentLoop& loop) {
  for (std::int64_t k = 0; k < loop.most_iterations; ++k) {
    if (!is_running(loop.status[0]) || !is_running(loop.status[1])) return;
    loop.iterate(static_cast<int>(k % 2));
  }
}

}  // namespace lazysparse::detail::cpu
