// Rounding turns most zero pivots into tiny ones, which no factorisation reports.
#pragma once

#include "runtime/solvers/prepared.hpp"

namespace lazysparse::detail::solvers {

/// Whether each diagonal entry outweighs the rest of its row by more than rounding could change.
/// That proves it far from singular (Varah).
[[nodiscard]] bool is_safely_dominant(const System& system);

struct Sensitivity {
  /// Rounding its entries could have made the system singular.
  bool is_nearly_singular = false;
  /// Roughly how many times a relative error in the entries shows in a solution.
  double growth = std::numeric_limits<double>::infinity();
};

/// An estimate from a few solves with the system's `inverse`, which the scale of rows and columns
/// does not affect.
[[nodiscard]] Sensitivity sensitivity_of(const System& system, const Inverse& inverse);

}  // namespace lazysparse::detail::solvers
