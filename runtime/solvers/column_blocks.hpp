// Many right-hand sides at once, for a direct method.
#pragma once

#include "runtime/solvers/refinement.hpp"

namespace lazysparse::detail::solvers {

struct SolvedBlock {
  /// In the caller's precision.
  Term x;
  /// For each column the relative residual, or nothing unless it plainly meets the tolerance.
  std::vector<std::optional<double>> residuals;
};

inline constexpr std::int64_t most_block_columns = 1024;

/// How many columns a block should have, for the memory that it takes.
[[nodiscard]] std::int64_t block_width(const System& system);

/// With one step of refinement where that is needed. What takes more care is left to `refine`.
[[nodiscard]] SolvedBlock solve_block(const System& system, Corrector& factors, const Term& rhs,
                                      double tolerance);

}  // namespace lazysparse::detail::solvers
