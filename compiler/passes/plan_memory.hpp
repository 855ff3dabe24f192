#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Places intermediate results in one workspace for each region, shared by liveness across streams
/// and overwritten in place where that is safe, and says when the others can be let go. Needs
/// schedule_streams.
void plan_memory(Program& program);

}  // namespace lazysparse::detail
