// An attempt with an iterative method that multigrid preconditions.
#pragma once

#include "runtime/solvers/iterative.hpp"

namespace lazysparse::detail::solvers {

/// Aggregates from earlier values serve until they take far more iterations than they did at first.
[[nodiscard]] Outcome solve_with_multigrid(const System& system, const Goal& goal,
                                           const IterativeMethod& method,
                                           const std::optional<Candidate>& start);

}  // namespace lazysparse::detail::solvers
