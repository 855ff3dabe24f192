// The promise of solve. A method only proposes corrections; here they are added up, and the sum is
// checked against the operator as written.
#pragma once

#include <algorithm>
#include <lazysparse/solve_report.hpp>
#include <optional>

#include "runtime/solvers/ending.hpp"
#include "runtime/solvers/null_space.hpp"

namespace lazysparse::detail::solvers {

[[nodiscard]] inline double tolerance_of(const SolveOptions& options, Element element) {
  return options.tolerance.value_or(is_single(element) ? 1e-5 : 1e-10);
}

/// The relative error from rounding x, and then summing a row of the residual.
[[nodiscard]] double rounding_level(const System& system);

/// The 2-norm of a vector as it is, and with the rows scaled to a common size.
struct Norms {
  double plain = 0;
  double scaled = 0;
};

/// Runs `alongside` in the same plan.
[[nodiscard]] Norms norms_of(const System& system, const Term& vector, const Terms& alongside = {});

/// One right-hand side, and how well it must be met.
struct Goal {
  /// Throws InputError if `rhs` holds NaN or Inf.
  Goal(const System& system, const Term& rhs, const SolveOptions& options,
       const NullSpace& known = {});

  NullSpace null_space;
  /// In double precision.
  Term b;
  Norms norms;
  double tolerance;
  bool may_be_relaxed;
  bool is_binding;
};

struct Candidate {
  /// In the caller's precision, since that is what must pass the check.
  Term x;
  Term residual;
  /// Of the residual, relative to those of the right-hand side.
  Norms relative;
  /// What those two overlook, as in hidden_error.
  double hidden = 0;

  [[nodiscard]] double error() const { return std::max({relative.plain, relative.scaled, hidden}); }
};

class Corrector {
 public:
  enum class Kind { iterative, direct, regularised };

  explicit Corrector(Kind method_kind) : kind(method_kind) {}
  virtual ~Corrector() = default;

  /// A d for which A * d is `residual`, whose 2-norm is `norm`, to within `reduction` of that.
  [[nodiscard]] virtual Term correct(const Term& residual, double norm, double reduction) = 0;
  /// Why the last correction fell short, if it did. Asked once its check is queued, as it may wait.
  [[nodiscard]] virtual std::optional<Ending> shortfall() { return std::nullopt; }

  const Kind kind;
  /// A solution that meets the tolerance still gets a second step, which removes what pivot growth
  /// has added.
  bool needs_polish = kind != Kind::iterative;
};

struct Outcome {
  Ending ending = Ending::solved;
  /// The best that was seen, if anything finite was.
  std::optional<Candidate> best = {};
  std::int64_t iterations = 0;
};

[[nodiscard]] Candidate check(const System& system, const Goal& goal, const Term& proposal,
                              Corrector::Kind source = Corrector::Kind::iterative);

/// From zero, unless there is a `start`.
[[nodiscard]] Outcome refine(const System& system, const Goal& goal, Corrector& corrector,
                             const std::optional<Candidate>& start = {});

}  // namespace lazysparse::detail::solvers
