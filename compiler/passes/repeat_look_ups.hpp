#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Gives each reader its own look-up of an entry's row or column, which then fuses with it: that is
/// cheaper than storing the indices a second time. Leaves the shared ones to drop_dead_steps.
void repeat_look_ups(Program& program);

}  // namespace lazysparse::detail
