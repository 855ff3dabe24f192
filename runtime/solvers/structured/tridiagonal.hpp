// Tridiagonal systems, by elimination with pivoting.
#pragma once

#include "runtime/solvers/prepared.hpp"

namespace lazysparse::detail::solvers {

[[nodiscard]] inline bool has_tridiagonal_pattern(const Summary& pattern) {
  return pattern.below <= 1 && pattern.above <= 1;
}

/// With `checked`, a matrix that rounding could have made singular is refused. A GPU may pivot only
/// among neighbours, and ends with `bad_pivot` where that is not accurate, singular or not.
[[nodiscard]] Prepared prepare_tridiagonal(const System& system, bool checked);

}  // namespace lazysparse::detail::solvers
