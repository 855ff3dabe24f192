#pragma once

#include <functional>
#include <vector>

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// The instructions and operands of one group's steps, with stores for the results that need them.
[[nodiscard]] Fused assemble_kernel(const Program& program,
                                    const std::vector<const Compute*>& computes,
                                    const std::function<bool(SlotId)>& needs_store);

}  // namespace lazysparse::detail
