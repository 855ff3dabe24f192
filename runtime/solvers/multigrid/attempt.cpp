#include "runtime/solvers/multigrid/attempt.hpp"

#include <lazysparse/errors.hpp>

#include "runtime/solvers/multigrid/hierarchy.hpp"
#include "runtime/solvers/note.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Up to this many iterations, new aggregates would save less than they cost.
constexpr std::int64_t unremarkable_iterations = 40;

Outcome iterate_on_hierarchy(const System& system, const Goal& goal, IterativeMethod method,
                             const std::optional<Candidate>& start, bool afresh) {
  std::shared_ptr<const Hierarchy> hierarchy;
  try {
    hierarchy = hierarchy_for(system, afresh);
  } catch (const OutOfMemory& error) {
    system.note_refusal(error);
    return {Ending::no_room, start};
  }
  if (!hierarchy) return {Ending::no_hierarchy, start};
  method.hierarchy = hierarchy.get();
  const Note<std::int64_t> when_new(system, "iterations with new aggregates");
  if (!hierarchy->has_old_aggregates) {
    Outcome outcome = solve_iteratively(system, goal, method, start);
    when_new.write(outcome.iterations);
    return outcome;
  }

  IterativeMethod trial = method;
  if (goal.is_binding) {
    trial.most_iterations = std::min(
        method.most_iterations, std::max(unremarkable_iterations, 2 * when_new.read().value_or(0)));
  }
  Outcome stale = solve_iteratively(system, goal, trial, start);
  method.most_iterations -= stale.iterations;
  if (stale.ending != Ending::iteration_limit || method.most_iterations <= 0) return stale;
  Outcome outcome = iterate_on_hierarchy(system, goal, method, stale.best, true);
  outcome.iterations += stale.iterations;
  return outcome;
}

}  // namespace

Outcome solve_with_multigrid(const System& system, const Goal& goal, const IterativeMethod& method,
                             const std::optional<Candidate>& start) {
  const Shape shape = shape_of(system.matrix);
  const Target& target = system.engine.target;
  if (multigrid_bytes(shape, system.facts.summary) > as_double(target.memory_bytes))
    return {Ending::no_room, start};
  if (!has_room_for_multigrid(shape, system.facts.summary, target))
    return {Ending::no_hierarchy, start};
  return iterate_on_hierarchy(system, goal, method, start, false);
}

}  // namespace lazysparse::detail::solvers
