// LSMR of Fong and Saunders, as a loop in the language.
#pragma once

#include "runtime/solvers/krylov/krylov.hpp"

namespace lazysparse::detail::solvers {

/// The vector [top; bottom], whose bottom is there only with damping.
struct Stacked {
  [[nodiscard]] Term squares() const {
    return bottom ? squared_length(top) + squared_length(*bottom) : squared_length(top);
  }

  Term top;
  std::optional<Term> bottom = {};
};

/// scale * [A; damping * I] * N, of which nothing is formed. Its norm is at most about 1.
struct DampedOperator {
  /// N z.
  [[nodiscard]] Term unknowns_of(const Term& z) const;
  [[nodiscard]] Stacked times(const Term& z) const;
  [[nodiscard]] Term adjoint_times(const Stacked& u) const;

  Term matrix;
  double damping = 0;
  /// A matrix, or a real vector for a diagonal one.
  std::optional<Term> preconditioner = {};
  double scale = 1;
};

struct LsmrLimits {
  /// It ends when the residual is so small, or when a change of `epsilon` in the operator would
  /// make z a solution.
  double residual = 0;
  double epsilon = 0;
  double most_iterations = 0;
  /// It gives up if it is far from the end after a third of these, or not near it after all.
  double patience = 0;
  /// It gives up once the operator shrinks z to less than this share of its length.
  double least_gain = 0;
};

/// All but z are real scalars.
struct LsmrResult {
  Term z;
  Term iterations;
  /// At most 1 after convergence.
  Term excess;
};

/// From zero, for a `b` of length at most about 1. `tell` is as in Watch.
[[nodiscard]] LsmrResult lsmr(const DampedOperator& B, const Stacked& b, const LsmrLimits& limits,
                              const std::function<bool(std::int64_t, double)>& tell);

}  // namespace lazysparse::detail::solvers
