#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// On a GPU, moves fused steps that do not depend on the work before them to side streams, and
/// adds the events that join them. Decides whether the steps are replayed as a graph. Needs fuse.
void schedule_streams(Program& program);

}  // namespace lazysparse::detail
