// An attempt with an iterative method.
#pragma once

#include <lazysparse/solve_report.hpp>

#include "runtime/solvers/krylov/krylov.hpp"
#include "runtime/solvers/refinement.hpp"

namespace lazysparse::detail::solvers {

struct Hierarchy;

struct IterativeMethod {
  Method method = Method::cg;
  Preconditioner preconditioner = Preconditioner::jacobi;
  std::int64_t most_iterations = 0;
  /// After so many iterations it goes on only if it has gained half of the digits.
  std::int64_t patience = 0;
  /// The same for a fifth of the digits.
  std::int64_t early_patience = std::numeric_limits<std::int64_t>::max();
  std::int64_t block_size = 1;
  std::int64_t restart = 1;
  /// Of ilu, ic and a user's preconditioner: about the inverse of the matrix.
  LinearMap inverse = {};
  /// Of Preconditioner::amg.
  const Hierarchy* hierarchy = nullptr;
  /// Hears of the iterations so far and the relative residual, and says whether to go on.
  std::function<bool(std::int64_t, double)> tell = {};
};

/// With what the options say about it, and no iterations allowed yet.
[[nodiscard]] IterativeMethod iterative_method(Method method, Preconditioner preconditioner,
                                               const SolveOptions& options);

/// Why the method cannot take these values, if that is plain from the start.
[[nodiscard]] std::optional<Ending> unfitness(const Survey& survey, const IterativeMethod& method);

[[nodiscard]] Outcome solve_iteratively(const System& system, const Goal& goal,
                                        const IterativeMethod& method,
                                        const std::optional<Candidate>& start);

/// The expressions that such an attempt runs, over an operator in double precision.
[[nodiscard]] Term outline_iteration(const Term& matrix, const Term& b,
                                     const IterativeMethod& method, const Target& target);

}  // namespace lazysparse::detail::solvers
