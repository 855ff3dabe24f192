// Rounding turns most zero pivots into tiny ones, which no factorisation reports.
#pragma once

#include "runtime/solvers/prepared.hpp"

namespace lazysparse::detail::solvers {

/// Whether each diagonal entry outweighs the rest of its row by more than rounding could change.
/// That proves it far from singular (Varah).
[[nodiscard]] bool is_safely_dominant(const System& system);

/// Whether rounding its entries could have made the system singular. An estimate from a few solves
/// with its `inverse`, which the scale of rows and columns does not affect.
[[nodiscard]] bool is_nearly_singular(const System& system, const Inverse& inverse);

}  // namespace lazysparse::detail::solvers
