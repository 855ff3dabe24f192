// What a loop's body reads from outside.
#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// The loops inside the body must have theirs already.
[[nodiscard]] Ins captures_of(const Program& program, int body);

/// Brings the captures of every loop up to date.
void record_captures(Program& program);

}  // namespace lazysparse::detail
