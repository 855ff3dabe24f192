#include "runtime/solvers/hidden_null_vectors.hpp"

#include <cmath>

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/iterative_corrector.hpp"
#include "runtime/solvers/remark.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Of many solutions, CG finds the shortest with each unknown weighted by its diagonal entry, so an
/// unknown whose entry is tiny beside the rest of its row may grow huge. If x lies mostly there, it
/// is solved for again from a start without that part, which only a regular matrix restores.
bool is_inflated_by_weights(const System& system, const Goal& goal, const Outcome& outcome,
                            const IterativeMethod& probing) {
  const Survey& survey = *system.survey;
  const double fair_share = survey.greatest_share / 100;
  if (probing.preconditioner == Preconditioner::none || survey.least_share >= fair_share)
    return false;
  const Term x = in_double(outcome.best->x);
  const Term weights =
      magnitude(survey.diagonal.term(system.engine)) / system.row_sizes() / fair_share;
  const Term start = x * where(weights < 1.0, weights, 1.0);
  if (read_scalars({length(start) / length(x)}, {start}).front() > 0.1) return false;

  IterativeCorrector corrector(system, probing);
  const Outcome again = refine(system, goal, corrector, check(system, goal, start));
  return !is_success(again.ending) ||
         !(read_scalars({length(in_double(again.best->x) - x) / length(x)}).front() < 0.01);
}

/// CG meets no null vector while the load is consistent, and a random one is not. Nothing if it
/// solves that too.
std::optional<Ending> doubt_of_regularity(const System& system, IterativeMethod probing,
                                          const IterativeMethod& method) {
  const ArtefactKey key = key_for("regular", system.key);
  if (!system.engine.artefacts.find(key).empty()) return std::nullopt;
  // A smooth load may have taken far fewer iterations than this one will.
  const bool has_rival = method.patience < method.most_iterations;
  probing.most_iterations = probing.patience = probing.early_patience = std::max(
      probing.most_iterations, has_rival ? method.patience : default_iterations(system.size));
  const Term load = computed(untyped::cast(
      (random_vector(system.size, 3) - 0.5) * root(system.row_sizes()), system.matrix.element()));
  IterativeCorrector corrector(system, probing);
  // A null vector holds about 1 / sqrt(size) of it.
  static_cast<void>(corrector.correct(load, read_scalars({length(load)}).front(),
                                      1e-3 / std::sqrt(as_double(system.size))));
  const std::optional<Ending> shortfall = corrector.shortfall();
  if (shortfall == Ending::iteration_limit) return Ending::too_slow;
  if (shortfall) return Ending::singular;
  system.engine.artefacts.insert(key, {remark(true)});
  return std::nullopt;
}

/// Whether most of x is in the range, also after changes of `distance` in the entries. The null
/// space of a Hermitian matrix is orthogonal to that.
bool is_mostly_in_range(const System& system, const Term& x, const IterativeMethod& probing,
                        double distance) {
  const double norm = read_scalars({length(x)}).front();
  const Term y = IterativeCorrector(system, probing).correct(x, norm, 0.1);
  const Term left = length(x - apply_by_parts(system.matrix, y)) +
                    length(apply_magnitudes(system.matrix, magnitude(y))) * distance;
  return read_scalars({left}).front() < norm / 2;
}

/// CG notices a null vector as it goes; the others may pile one up in x. So a large x is put to one
/// step of inverse iteration, which blows up or fails if x is mostly such a vector.
bool is_inflated(const System& system, const Goal& goal, const Outcome& outcome,
                 const IterativeMethod& probing) {
  constexpr double modest_growth = 1e3;
  // The full growth would need the null vector of the adjoint.
  constexpr double margin = 8;
  const double distance = singular_distance(system.data_element);
  const Term x = in_double(outcome.best->x);
  const double growth = read_scalars({length(x)}).front() / goal.norms.scaled;
  if (growth * distance >= 1) return true;
  const bool meets_tolerance = outcome.ending == Ending::solved;
  if (meets_tolerance && growth <= modest_growth) return false;

  const auto blows_up = [&](const Term& signs) {
    const Term terms =
        untyped::cast(signs * apply_magnitudes(system.matrix, magnitude(x)), x.element());
    const Norms before = norms_of(system, terms, {terms});
    IterativeCorrector corrector(system, probing);
    const Term y = corrector.correct(terms, before.plain, meets_tolerance ? 0.1 : 1e-3);
    const Norms after = norms_of(system, apply_magnitudes(system.matrix, magnitude(y)));
    return corrector.shortfall() || !(after.scaled * margin * distance < before.scaled);
  };
  // Only a matrix that is not singular may miss the tolerance, and random signs test all of it.
  if (!meets_tolerance) return blows_up(phase(x)) || blows_up(random_vector(system.size, 3) - 0.5);
  // Those terms can also lie outside the range of a singular matrix whose x is sound.
  return blows_up(phase(x)) &&
         !(system.survey->hermitian && is_mostly_in_range(system, x, probing, distance));
}

/// A null space that is given may be incomplete, and no random load is known to be consistent. But
/// A x is: solved down to the rounding of the entries, it gives back all of x but null vectors.
bool is_inflated_beside_null_space(const System& system, const Goal& goal, const Outcome& outcome,
                                   const IterativeMethod& probing) {
  const Term x = in_double(outcome.best->x);
  const Term load = apply_by_parts(system.matrix, x);
  const Norms norms = norms_of(system, load, {load});
  const Norms terms = norms_of(system, apply_magnitudes(system.matrix, magnitude(x)));
  const double reduction = 4 * singular_distance(system.data_element) * terms.scaled / norms.scaled;
  if (!(reduction < 1)) return true;
  const Term y = IterativeCorrector(system, probing).correct(load, norms.plain, reduction);
  return !(read_scalars({length(goal.null_space.removed_from(x - y)) / length(x)}).front() < 0.5);
}

}  // namespace

std::optional<Ending> doubt_about(const System& system, const Goal& goal, const Outcome& outcome,
                                  const IterativeMethod& method, bool had_start) {
  // From a start, the iterations so far say little about how many a solve takes.
  const std::int64_t allowed =
      2 * outcome.iterations + 200 + (had_start ? method.most_iterations : 0);
  IterativeMethod probing = method;
  probing.tell = {};
  probing.most_iterations = probing.patience = probing.early_patience = allowed;
  const bool is_cg = method.method == Method::cg;
  // Only a matrix that is not singular may miss the tolerance.
  const bool misses = outcome.ending == Ending::solved_to_rounding;

  if (!goal.null_space.is_empty()) {
    if (misses && !is_cg && is_inflated_beside_null_space(system, goal, outcome, probing))
      return Ending::singular;
    return std::nullopt;
  }
  const auto probe = is_cg ? is_inflated_by_weights : is_inflated;
  if (outcome.iterations > 0 && probe(system, goal, outcome, probing)) return Ending::singular;
  return misses && is_cg ? doubt_of_regularity(system, probing, method) : std::nullopt;
}

}  // namespace lazysparse::detail::solvers
