#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Proves that every pair of steps that touch the same memory is ordered, memory shared through the
/// workspace or the pool included. Throws std::logic_error otherwise: that is a fault of a pass.
void verify(const Program& program);

}  // namespace lazysparse::detail
