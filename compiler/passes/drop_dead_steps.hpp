#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Keeps only the steps that the outputs need.
void drop_dead_steps(Program& program);

}  // namespace lazysparse::detail
