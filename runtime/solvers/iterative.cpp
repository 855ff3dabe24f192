#include "runtime/solvers/iterative.hpp"

#include <cmath>

#include "runtime/solvers/krylov/preconditioners.hpp"
#include "runtime/solvers/multigrid/hierarchy.hpp"
#include "runtime/solvers/remark.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Further than this, the recurrences no longer say anything about the true residual.
constexpr double deepest_reduction = 1e-15;

/// What an iteration is told about the system. None of it changes the plan.
struct Numbers {
  /// Of the matrix; negative if that is negative definite.
  double size = 1;
  double norm = 1;
  double reduction = 0.5;
  double singular_distance = 0;
  std::int64_t breakdowns = 0;
};

bool needs_hermitian(Method method) { return method == Method::cg || method == Method::minres; }

/// Whether the method, or its preconditioner, is for matrices that are about definite.
bool needs_one_sign(const IterativeMethod& method) {
  const Preconditioner choice = method.preconditioner;
  return method.method == Method::cg || choice == Preconditioner::amg ||
         choice == Preconditioner::chebyshev || choice == Preconditioner::ic ||
         (method.method == Method::minres &&
          (choice == Preconditioner::block_jacobi || choice == Preconditioner::ilu));
}

/// Relative to `size`.
Term jacobi_diagonal(Method method, const Term& diagonal, const Term& row_sizes, double size) {
  if (method == Method::cg) {
    const Term relative = magnitude(diagonal / size);
    return where(relative > 0.0, relative, 1.0);  // the row of a zero is empty
  }
  // Without definiteness a diagonal entry may say nothing about its row.
  const Term usable = where(magnitude(diagonal) > row_sizes * 0.05, diagonal, row_sizes) / size;
  return method == Method::minres ? magnitude(usable) : usable;
}

/// MINRES needs it positive definite, and the matrix does not tell the sign of a user's.
Term scale_of_inverse(const IterativeMethod& method, const Term& b, double size) {
  if (method.method != Method::minres || method.preconditioner != Preconditioner::user)
    return Item(size);
  return where(real_dot(b, method.inverse(b)) < 0.0, -std::abs(size), std::abs(size));
}

KrylovResult build_iteration(const Term& matrix, const Term& diagonal, const Term& row_sizes,
                             const Term& b, const IterativeMethod& method, const Numbers& numbers) {
  const bool is_scaled = method.preconditioner != Preconditioner::none;
  KrylovProblem problem{
      .matrix = matrix,
      .scale = 1 / numbers.size,
      .b = b / numbers.norm,
      .diagonal = is_scaled ? jacobi_diagonal(method.method, diagonal, row_sizes, numbers.size)
                            : constant(Element::f64, 1),
      .preconditioner = {},
      .reduction = std::max(numbers.reduction, deepest_reduction),
      .most_iterations = static_cast<double>(method.most_iterations),
      .patience = static_cast<double>(method.patience),
      .early_patience = static_cast<double>(method.early_patience),
      .singular_distance = numbers.singular_distance,
      .restart = method.restart,
      .shadow = 16 + numbers.breakdowns,
      .tell = method.tell};
  if (method.hierarchy != nullptr) {
    Engine& engine = *engine_of(diagonal);
    problem.matrix = method.hierarchy->finest.term(engine);
    problem.scale = 1;
    problem.preconditioner = [&](const Term& r) { return method.hierarchy->cycle(engine, r); };
  } else if (method.preconditioner == Preconditioner::block_jacobi) {
    problem.preconditioner = block_jacobi(problem, method.block_size);
  } else if (method.preconditioner == Preconditioner::chebyshev) {
    problem.preconditioner = chebyshev(problem, row_sizes / std::abs(numbers.size));
  } else if (method.inverse) {
    const Term scale = scale_of_inverse(method, problem.b, numbers.size);
    problem.preconditioner = [&, scale](const Term& r) { return method.inverse(r) * scale; };
  }
  KrylovResult result = method.method == Method::cg       ? conjugate_gradients(problem)
                        : method.method == Method::minres ? minres(problem)
                        : method.method == Method::gmres  ? gmres(problem)
                                                          : bicgstab(problem);
  result.x = result.x * (numbers.norm / numbers.size);
  return result;
}

class IterativeCorrector final : public Corrector {
 public:
  /// Progress is told relative to `rhs_norm`.
  IterativeCorrector(const System& system, IterativeMethod method, double rhs_norm = 1)
      : Corrector(Kind::iterative),
        system_(system),
        method_(std::move(method)),
        rhs_norm_(rhs_norm) {}

  Term correct(const Term& residual, double norm, double reduction) override {
    const Survey& survey = *system_.survey;
    IterativeMethod rest = method_;
    rest.most_iterations -= iterations_;
    if (method_.tell) {
      rest.tell = [&](std::int64_t iterations, double left) {
        is_cancelled_ = !method_.tell(iterations_ + iterations, left * norm / rhs_norm_);
        return !is_cancelled_;
      };
    }
    reduction_ = reduction;
    const double size = needs_one_sign(method_) ? survey.extreme_diagonal() : survey.greatest_sum;
    const KrylovResult result =
        build_iteration(system_.matrix, survey.diagonal.term(system_.engine), system_.row_sizes(),
                        residual, rest, {size, norm, reduction, zero_curvature(), breakdowns_});
    progress_ = stacked({result.iterations, result.excess, result.curvature, result.least_residual,
                         result.stalled});
    untyped::evaluate({result.x, *progress_});
    return result.x;
  }

  std::optional<Ending> shortfall() override {
    const std::vector<double> progress = read_doubles(*progress_);
    iterations_ += static_cast<std::int64_t>(progress[0]);
    const double excess = progress[1];
    const double curvature = progress[2];
    const double least_residual = progress[3];
    if (is_cancelled_) return Ending::cancelled;
    if (excess <= 1) return std::nullopt;
    if (!std::isfinite(excess)) return Ending::breakdown;
    if (curvature < -zero_curvature()) return Ending::not_definite;
    if (curvature <= zero_curvature()) {
      // It has found a null vector, and the residual cannot get past its component along that.
      const bool is_stuck = curvature > 0 && least_residual > 10 * reduction_;
      return is_stuck ? Ending::inconsistent : Ending::singular;
    }
    if (iterations_ >= method_.most_iterations) return Ending::iteration_limit;
    return progress[4] > 0 ? Ending::stalled : Ending::too_slow;
  }

  /// Whether it is worth starting again after a breakdown. BiCGStab's depend on its shadow vector.
  bool recovers() {
    constexpr int most_breakdowns = 2;
    return method_.method == Method::bicgstab && ++breakdowns_ <= most_breakdowns;
  }

  [[nodiscard]] std::int64_t iterations() const { return iterations_; }

 private:
  /// Without scaling, a small Rayleigh quotient may come from small rows alone.
  [[nodiscard]] double zero_curvature() const {
    const Survey& survey = *system_.survey;
    const double spread = survey.least_positive_sum / survey.greatest_sum;
    return singular_distance(system_.data_element) *
           (method_.preconditioner == Preconditioner::none ? spread : 1);
  }

  const System& system_;
  IterativeMethod method_;
  double rhs_norm_;
  std::int64_t iterations_ = 0;
  std::int64_t breakdowns_ = 0;
  bool is_cancelled_ = false;
  double reduction_ = 1;
  std::optional<Term> progress_;
};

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

std::optional<Ending> unfitness(const Survey& survey, const IterativeMethod& method) {
  if (needs_hermitian(method.method) && !survey.passes_as_hermitian) return Ending::not_hermitian;
  if (needs_one_sign(method) && !survey.diagonal_has_one_sign()) return Ending::not_definite;
  return std::nullopt;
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

  const bool needs_probe = goal.is_binding && is_success(outcome.ending) &&
                           outcome.iterations > 0 && goal.null_space.is_empty();
  // From a start, the iterations so far say little about how many a solve takes.
  const std::int64_t allowed = 2 * outcome.iterations + 200 + (start ? method.most_iterations : 0);
  IterativeMethod probing = method;
  probing.tell = {};
  probing.most_iterations = probing.patience = probing.early_patience = allowed;
  const auto probe = method.method == Method::cg ? is_inflated_by_weights : is_inflated;
  if (needs_probe && probe(system, goal, outcome, probing)) {
    return {Ending::singular, {}, outcome.iterations};
  }
  // Only a matrix that is not singular may miss the tolerance.
  if (!goal.is_binding || outcome.ending != Ending::solved_to_rounding) return outcome;
  if (goal.null_space.is_empty() && method.method == Method::cg) {
    if (const auto doubt = doubt_of_regularity(system, probing, method))
      return {*doubt, {}, outcome.iterations};
  }
  if (!goal.null_space.is_empty() && method.method != Method::cg &&
      is_inflated_beside_null_space(system, goal, outcome, probing)) {
    return {Ending::singular, {}, outcome.iterations};
  }
  return outcome;
}

Term outline_iteration(const Term& matrix, const Term& b, const IterativeMethod& method) {
  const auto [row_sizes, diagonal] = row_measures(matrix);
  return build_iteration(matrix, diagonal, row_sizes, b, method, {}).x;
}

}  // namespace lazysparse::detail::solvers
