// When CG leaves the Jacobi preconditioner for multigrid, and when it goes back.
#pragma once

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/iterative.hpp"
#include "runtime/solvers/ladder.hpp"
#include "runtime/solvers/note.hpp"

namespace lazysparse::detail::solvers {

class Escalation {
 public:
  /// Starts with what earlier solves on the pattern show to be cheaper.
  Escalation(const System& system, double columns);

  /// Of the rungs with a stage, only the one at this stage applies.
  [[nodiscard]] CgStage stage() const { return stage_; }
  /// How many iterations with Jacobi cost as much as turning to multigrid, if that is still open.
  [[nodiscard]] std::optional<std::int64_t> break_even() const;
  /// Takes note of an attempt at the present stage, and moves on if it calls for that.
  void learn(const Outcome& outcome);

 private:
  /// Iterations for one right-hand side. Infinity if it was given up.
  struct Experience {
    double jacobi = 0;
    double multigrid = typical_multigrid_iterations;
  };

  [[nodiscard]] double multigrid_in_jacobi_iterations(bool has_patterns) const;

  const System& system_;
  double columns_;
  Note<Experience> note_;
  Experience experience_;
  CgStage stage_ = CgStage::jacobi;
};

}  // namespace lazysparse::detail::solvers
