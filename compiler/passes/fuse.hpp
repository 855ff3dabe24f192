#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Gathers every Compute step into a Fused one, and stores only what another step reads. Needs
/// stage: a cached step joins only what feeds it, so that it is never stale for another's sake.
void fuse(Program& program);

}  // namespace lazysparse::detail
