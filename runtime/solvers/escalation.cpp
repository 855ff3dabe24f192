#include "runtime/solvers/escalation.hpp"

#include <cmath>

namespace lazysparse::detail::solvers {

Escalation::Escalation(const System& system, double columns)
    : system_(system),
      columns_(columns),
      note_(system, "preconditioners"),
      experience_(note_.read().value_or(Experience{})) {
  // A narrow lead would take many solves to repay the first set-up.
  constexpr double clear_lead = 1.25;
  if (experience_.jacobi > clear_lead * multigrid_in_jacobi_iterations(true))
    stage_ = CgStage::multigrid;
}

std::optional<std::int64_t> Escalation::break_even() const {
  if (stage_ != CgStage::jacobi || std::isinf(experience_.multigrid)) return std::nullopt;
  return std::llround(multigrid_in_jacobi_iterations(false));
}

void Escalation::learn(const Outcome& outcome) {
  constexpr double given_up = std::numeric_limits<double>::infinity();
  const Ending ending = outcome.ending;
  const auto iterations = static_cast<double>(outcome.iterations);
  if (is_success(ending)) {
    (stage_ == CgStage::multigrid ? experience_.multigrid : experience_.jacobi) = iterations;
  } else if (ending == Ending::too_slow && break_even()) {
    experience_.jacobi = given_up;
    stage_ = CgStage::multigrid;
  } else if (stage_ == CgStage::multigrid &&
             (ending == Ending::no_hierarchy || ending == Ending::breakdown)) {
    experience_.multigrid = given_up;
    stage_ = CgStage::jacobi_again;
  }
  note_.write(experience_);
}

double Escalation::multigrid_in_jacobi_iterations(bool has_patterns) const {
  const Summary& matrix = system_.facts.summary;
  const Target& target = system_.engine.target;
  const double seconds =
      multigrid_setup_seconds(matrix, target, has_patterns) / columns_ +
      experience_.multigrid * iteration_seconds(matrix, target, Preconditioner::amg);
  return seconds / iteration_seconds(matrix, target, Preconditioner::jacobi);
}

}  // namespace lazysparse::detail::solvers
