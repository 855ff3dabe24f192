#include "runtime/solvers/iterative.hpp"

#include "runtime/solvers/hidden_null_vectors.hpp"
#include "runtime/solvers/iterative_corrector.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {

IterativeMethod iterative_method(Method method, Preconditioner preconditioner,
                                 const SolveOptions& options) {
  IterativeMethod made{.method = method,
                       .preconditioner = preconditioner,
                       .block_size = options.block_size,
                       .restart = options.restart};
  if (preconditioner == Preconditioner::user && options.approximate_inverse.term) {
    made.inverse = [inverse = with_parts_in_double(*options.approximate_inverse.term)](
                       const Term& r) { return inverse * r; };
  }
  return made;
}

Outcome solve_iteratively(const System& system, const Goal& goal, const IterativeMethod& method,
                          const std::optional<Candidate>& start) {
  IterativeCorrector corrector(system, method, goal.norms.plain);
  Outcome outcome = refine(system, goal, corrector, start);
  while (outcome.ending == Ending::breakdown && outcome.best && outcome.best->error() < 1 &&
         corrector.recovers()) {
    outcome = refine(system, goal, corrector, outcome.best);
  }
  outcome.iterations = corrector.iterations();
  const bool met_null_vector =
      outcome.ending == Ending::singular || outcome.ending == Ending::inconsistent;
  if (met_null_vector && outcome.best && outcome.best->error() > 1) outcome.best.reset();

  if (!goal.is_binding || !is_success(outcome.ending)) return outcome;
  const std::optional<Ending> doubt = doubt_about(system, goal, outcome, method, start.has_value());
  return doubt ? Outcome{*doubt, {}, outcome.iterations} : outcome;
}

}  // namespace lazysparse::detail::solvers
