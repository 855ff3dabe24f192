// An attempt with an iterative method.
#pragma once

#include <lazysparse/solve_report.hpp>

#include "runtime/solvers/refinement.hpp"

namespace lazysparse::detail::solvers {

struct IterativeMethod {
  Method method = Method::cg;
  bool jacobi = true;
  std::int64_t most_iterations = 0;
  /// After so many iterations it goes on only if it has gained half of the digits.
  std::int64_t patience = 0;
};

[[nodiscard]] Outcome solve_iteratively(const System& system, const Goal& goal,
                                        const IterativeMethod& method,
                                        const std::optional<Candidate>& start);

/// The expressions that such an attempt runs, over an operator in double precision.
[[nodiscard]] Term outline_iteration(const Term& matrix, const Term& b,
                                     const IterativeMethod& method);

}  // namespace lazysparse::detail::solvers
