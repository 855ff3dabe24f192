// Iterative methods as loops in the language. Unless watched, they only build expressions.
#pragma once

#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {

using LinearMap = std::function<Term(const Term&)>;

/// Someone who follows a loop. With `tell`, the loop runs at once, in batches, and after each
/// `tell` gets the iterations so far and the value of `residual`. If it says false, the loop ends.
struct Watch {
  std::function<bool(std::int64_t, double)> tell = {};
  std::function<Term(const Terms&)> residual = {};
};

/// Scaled so that the right-hand side has length 1 and the matrix about that size, which
/// keeps sums of squares in range.
struct KrylovProblem {
  /// Lazy, so that the planner decides whether to form it.
  Term matrix;
  /// What the matrix is multiplied by.
  double scale;
  Term b;
  /// The sizes of the rows, positive for a Hermitian method, or the scalar 1.
  Term diagonal;
  /// Definite for a Hermitian method. If empty, the preconditioner divides by `diagonal`.
  LinearMap preconditioner;
  /// What is to become of the residual, both as it is and divided by `diagonal`.
  double reduction;
  double most_iterations;
  /// After so many iterations it goes on only if it has gained half of the digits.
  double patience;
  /// The same for a fifth of the digits.
  double early_patience;
  /// A Rayleigh quotient this small counts as zero.
  double singular_distance;
  /// Of GMRES: the directions in a cycle.
  std::int64_t restart = 1;
  /// Of BiCGStab: the random stream of its shadow vector.
  std::int64_t shadow = 0;
  /// As in Watch, for the residual relative to `b`.
  std::function<bool(std::int64_t, double)> tell = {};

  [[nodiscard]] double goal() const { return reduction * reduction; }
  [[nodiscard]] Term precondition(const Term& r) const {
    return preconditioner ? preconditioner(r) : r / diagonal;
  }
  // Methods for general matrices divide the rows by `diagonal`, and precondition from the right.
  // So the scale of a row changes nothing, and their residual is the true one over `diagonal`.
  [[nodiscard]] Term step_along(const Term& direction) const {
    return preconditioner ? preconditioner(diagonal * direction) : direction;
  }
  [[nodiscard]] Term scaled_product(const Term& x) const { return (matrix * x) * scale / diagonal; }
  [[nodiscard]] Term excess_of(const Term& scaled_residual) const;

  /// For a loop whose state gives the excess.
  [[nodiscard]] Watch watch(const std::function<Term(const Terms&)>& excess) const;
  /// Whether the residual is still too large, and the limits allow another iteration.
  [[nodiscard]] Term goes_on(const Term& excess, const Term& iterations) const;
};

/// All but x are real scalars.
struct KrylovResult {
  Term x;
  Term iterations;
  /// The squared residual over what it is to become: at most 1 after convergence.
  Term excess;
  /// From CG, the Rayleigh quotient of the last direction; from MINRES, what the matrix scales it
  /// by.
  Term curvature = Item(1.0);
  /// From CG alone: the least relative residual that the directions so far allow.
  Term least_residual = Item(0.0);
  /// From GMRES alone: 1 if a whole cycle gained next to nothing.
  Term stalled = Item(0.0);
};

struct FinishedLoop {
  Terms state;
  Term iterations;
};

/// As iterate_quietly, with the iterations counted in a real scalar, which `goes_on` receives.
/// `body` finds it last in its state. If it stands for several iterations, it gives the new count
/// as one more part.
[[nodiscard]] FinishedLoop iterate_counting(Terms start, const untyped::LoopCondition& goes_on,
                                            const std::function<Terms(const Terms&)>& body,
                                            const Watch& watch = {});

/// For Hermitian positive semidefinite matrices.
[[nodiscard]] KrylovResult conjugate_gradients(const KrylovProblem& problem);
/// For Hermitian matrices.
[[nodiscard]] KrylovResult minres(const KrylovProblem& problem);
[[nodiscard]] KrylovResult bicgstab(const KrylovProblem& problem);
[[nodiscard]] KrylovResult gmres(const KrylovProblem& problem);

}  // namespace lazysparse::detail::solvers
