#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Lets each loop whose body needs nothing from the host overwrite its state in place, so that it
/// can run on the device alone. Needs drop_dead_steps.
void make_loops_resident(Program& program);

}  // namespace lazysparse::detail
