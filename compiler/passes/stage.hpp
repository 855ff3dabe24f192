#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// A cached result is found by the identities of its operands, so whatever makes those is cached
/// too, and comes before the steps that always run. Lowering has given each step the stage that it
/// has by itself.
void stage(Program& program);

}  // namespace lazysparse::detail
