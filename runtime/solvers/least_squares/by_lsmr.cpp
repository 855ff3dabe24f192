// LSMR from zero finds the shortest solution. With a guess, a preconditioner or scaled columns it
// finds some solution, so then the columns must prove to have full rank.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/language/linear_operator.hpp"
#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/least_squares/lsmr.hpp"
#include "runtime/solvers/least_squares/problem.hpp"
#include "runtime/solvers/remark.hpp"
#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Beyond this, scaling the columns saves more than the proof of rank costs.
constexpr double spread_worth_scaling = 32;
/// Beyond this, the stopping test would overlook the small columns.
constexpr double widest_column_spread(Element element) { return is_single(element) ? 1e3 : 1e7; }

/// How well LSMR finds a known, random solution.
struct Trial {
  bool full_rank = false;
  /// Of the worst entry, without refinement.
  double error = 0;
};

struct Correction {
  Ending ending;
  Term x;
  Term z;
  /// The lengths of that step, and of what it changes in the residual.
  double size = 0;
  double effect = 0;
};

/// By the power method.
double estimated_norm(DampedOperator B) {
  B.scale = 1;
  Term z = untyped::cast(random_vector(B.matrix.cols(), 7) - 0.5, B.matrix.element());
  double norm = 0;
  for (int step = 0; step < 3; ++step) {
    Stacked u = B.times(z / length(z));
    const Term size = u.bottom ? length(u.top) + length(*u.bottom) : length(u.top);
    u = {u.top / size, u.bottom ? std::optional(*u.bottom / size) : std::nullopt};
    z = B.adjoint_times(u);
    norm = read_scalars({length(z)}, {z}).front();
  }
  return 1.5 * norm;
}

class LsmrAttempt {
 public:
  /// With `so_far`, `b` is its residual, and the result is its correction.
  LsmrAttempt(const LeastSquares& problem, const Term& b, const std::optional<Term>& so_far,
              LsmrSettings settings)
      : problem_(problem),
        sizes_(*problem.sizes),
        settings_(std::move(settings)),
        b_(b),
        so_far_(so_far),
        b_norm_(read_scalars({length(so_far ? problem.padded(b, so_far) : b)}).front()),
        widest_(widest_spread(problem.element)),
        epsilon_(std::max(epsilon_of(problem.element), 4 * double_epsilon)) {}

  Fit run() {
    const bool is_uneven = sizes_.row_spread > widest_;
    if ((is_uneven && problem_.is_wide()) || sizes_.has_weights_beyond(widest_)) {
      return {Ending::uneven_rows};
    }
    // Scaling would spread out the many singular values that equal the damping.
    const double column_spread = problem_.is_wide_and_well_damped() ? 1 : sizes_.column_spread;
    const bool scales = is_uneven || column_spread > spread_worth_scaling;
    if (problem_.is_wide()) return shortest();
    const bool has_help = scales || settings_.guess || settings_.preconditioner;
    if (has_help && !problem_.is_wide_and_faintly_damped()) {
      std::optional<Fit> fit = if_unique(scales, is_uneven);
      if (!fit && std::exchange(settings_.preconditioner, std::nullopt) && scales) {
        fit = if_unique(scales, is_uneven);
      }
      if (fit) return *fit;
    }
    if (is_uneven) return {Ending::uneven_rows, {}, iterations_};
    if (column_spread > widest_column_spread(problem_.element)) {
      return {Ending::rank_deficient, {}, iterations_};
    }
    return shortest();
  }

 private:
  [[nodiscard]] Term column_sizes() const { return sizes_.columns.term(problem_.engine); }
  /// Products do not show what is in empty columns.
  [[nodiscard]] Term where_it_counts(const Term& x) const {
    return settings_.preconditioner ? x : where(column_sizes() > 0.0, x, 0.0);
  }

  [[nodiscard]] DampedOperator make_operator(const std::optional<Term>& N, double bound) const {
    DampedOperator B{problem_.matrix, problem_.damping, N};
    const bool has_bound = !problem_.matrix_free && (!N || N->rank() == Rank::vector);
    B.scale = 1 / (has_bound ? bound : estimated_norm(B));
    return B;
  }

  Fit shortest() { return refined(make_operator({}, problem_.norm()), {}); }

  /// Nothing if the solution is not unique, or the user's preconditioner spoils it. Uneven rows may
  /// be the mark of uneven columns; if they are weights instead, the trial is inaccurate.
  std::optional<Fit> if_unique(bool scales, bool is_uneven) {
    std::optional<Term> N = settings_.preconditioner;
    ArtefactKey key = key_for("trial", problem_.key);
    if (N) {
      const ArtefactKey other = key_of(*N, false);
      key.sources.insert(key.sources.end(), other.sources.begin(), other.sources.end());
      key.recipe.add(other.recipe.low);
      key.parameters.add(other.parameters.low);
    } else if (scales) {
      const Term sums = column_sizes() + problem_.damping;
      N = computed(where(sums > 0.0, 1.0 / sums, 0.0));
    }
    const auto serves = [&](const Trial& trial) {
      return trial.full_rank && (!is_uneven || trial.error <= 4 * widest_ * epsilon_);
    };
    const std::optional<Trial> known = remark_in<Trial>(problem_.engine.artefacts.find(key));
    if (known && !serves(*known)) return std::nullopt;

    const double scaled_bound = std::sqrt(sizes_.greatest_scaled_row + (problem_.damping > 0));
    const DampedOperator B = make_operator(N, N ? scaled_bound : problem_.norm());
    if (!std::isfinite(B.scale) || B.scale == 0) return Fit{Ending::breakdown};
    Fit fit = refined(B, useful_guess());
    if (is_success(fit.ending) && settings_.preconditioner && !holds_without_preconditioner(*fit.x))
      return std::nullopt;
    const bool is_regular = problem_.is_well_damped() && !is_uneven && !settings_.preconditioner;
    if (!is_success(fit.ending) || known || is_regular) return fit;

    Trial trial;
    fit.ending = try_known_solution(B, trial);
    if (!is_success(fit.ending)) return fit;
    problem_.engine.artefacts.insert(key, {remark(trial)});
    return serves(trial) ? std::optional(fit) : std::nullopt;
  }

  [[nodiscard]] std::optional<Term> useful_guess() const {
    if (!settings_.guess) return std::nullopt;
    const Term x = where_it_counts(*settings_.guess);
    const bool beats_zero = read_scalars({residual_of(x).squares()}, {x}).front() < 1;
    return beats_zero ? std::optional(x) : std::nullopt;
  }

  /// Relative to the right-hand side.
  [[nodiscard]] Stacked residual_of(const Term& x) const {
    const Term top = (b_ - problem_.matrix * x) / b_norm_;
    if (problem_.damping == 0) return {top};
    return {top, (so_far_ ? *so_far_ + x : x) * -problem_.damping / b_norm_};
  }

  [[nodiscard]] Ending ending_of(double excess, bool has_used_all) const {
    if (cancelled_) return Ending::cancelled;
    if (!std::isfinite(excess)) return Ending::breakdown;
    if (excess <= 1) return Ending::solved;
    return has_used_all ? Ending::iteration_limit : Ending::too_slow;
  }

  [[nodiscard]] std::function<bool(std::int64_t, double)> teller(bool counts) {
    if (!settings_.tell) return {};
    return [this, counts](std::int64_t done, double residual) {
      if (counts) told_residual_ = residual;
      cancelled_ = !settings_.tell(iterations_ + (counts ? done : 0), told_residual_);
      return !cancelled_;
    };
  }

  /// For a run that needs fewer digits than the first, or is known to get them.
  [[nodiscard]] LsmrLimits later_limits(double residual, std::int64_t most) const {
    const double allowed =
        std::min(as_double(most), 2 * settings_.patience.value_or(as_double(most)));
    return {residual, epsilon_, allowed, 3 * allowed};
  }

  Correction correct(const DampedOperator& B, const Term& x, const Stacked& residual,
                     const LsmrLimits& limits) {
    const LsmrResult run = lsmr(B, residual, limits, teller(true));
    const Term next = x + B.unknowns_of(run.z) * (b_norm_ * B.scale);
    const auto seen = read_scalars(
        {run.iterations, run.excess, length(run.z), root(B.times(run.z).squares())}, {next});
    iterations_ += static_cast<std::int64_t>(seen[0]);
    if (!std::isfinite(seen[2] + seen[3])) return {Ending::breakdown, x, run.z};
    return {ending_of(seen[1], iterations_ >= settings_.most_iterations), next, run.z, seen[2],
            seen[3]};
  }

  // The recurrences only estimate the residual. So a second run starts from the true one, and must
  // find little left to correct.
  Fit refined(const DampedOperator& B, const std::optional<Term>& start) {
    Term x = start ? *start : computed(zero_vector(b_.element(), problem_.matrix.cols()));
    double reach = 1;  // of the terms in the residual, and so of its rounding errors
    for (int pass = 0; pass < 4; ++pass) {
      const std::int64_t remaining = settings_.most_iterations - iterations_;
      LsmrLimits limits = later_limits(epsilon_ * reach, remaining);
      if (pass == 0 && settings_.patience) limits.patience = *settings_.patience;
      const Correction step = correct(B, x, residual_of(x), limits);
      x = step.x;
      reach += step.size;
      if (step.ending != Ending::solved) return {step.ending, x, iterations_};
      if (pass == 0 || step.effect > widest_ * epsilon_ * reach) continue;
      return is_single(problem_.element) ? polished(B, x, reach) : Fit{step.ending, x, iterations_};
    }
    return {Ending::stalled, x, iterations_};
  }

  // A gradient of epsilon can hide an error of epsilon times the residual and the square of the
  // condition number. The run is in double precision, so it can go on until that is harmless.
  Fit polished(const DampedOperator& B, const Term& x, double reach) {
    const auto usual_limits = [&] {
      return later_limits(epsilon_ * reach, settings_.most_iterations - iterations_);
    };
    LsmrLimits tight = usual_limits();
    tight.epsilon *= epsilon_;
    tight.least_gain = 8 * epsilon_;
    const Correction step = correct(B, x, residual_of(x), tight);
    const bool is_null_to_rounding = step.effect < 2 * tight.least_gain * step.size;
    if (!is_null_to_rounding) return {step.ending, step.x, iterations_};
    if (cancelled_) return {Ending::cancelled, x, iterations_};
    // Rounding would drown the product with so long a step.
    if (rounds_to_single(problem_.matrix)) return {Ending::solved, x, iterations_};
    // The usual test leaves the null vector out again, and overlooks little without the residual.
    const Correction again = correct(B, x, B.times(step.z), usual_limits());
    return {again.ending, again.x, iterations_};
  }

  /// A preconditioner that makes some columns far too large hides the others from the tests.
  [[nodiscard]] bool holds_without_preconditioner(const Term& x) const {
    constexpr double few = 20;
    const DampedOperator B = make_operator({}, problem_.norm());
    const Term z = lsmr(B, residual_of(x), {epsilon_, epsilon_, few, 3 * few}, {}).z;
    const auto seen = read_scalars({root(B.times(z).squares()), length(x)});
    return seen[0] <= widest_ * epsilon_ * (1 + seen[1] / (b_norm_ * B.scale));
  }

  // What a random vector has in the null space is not found again, however often the rest is
  // corrected. These iterations are not counted.
  Ending try_known_solution(const DampedOperator& B, Trial& trial) {
    constexpr double rarely_all = 1e-5;  // of what it has along any one direction
    const std::int64_t n = B.matrix.cols();
    const std::int64_t most = std::max(settings_.most_iterations, default_iterations(n));
    Term missing = untyped::cast(where_it_counts(random_vector(n, 6) - 0.5), b_.element());
    double size = read_scalars({length(missing)}, {missing}).front();
    for (bool is_first = true; size > rarely_all; is_first = false) {
      const LsmrResult run =
          lsmr(B, B.times(missing / size), later_limits(epsilon_, most), teller(false));
      missing = missing - run.z * size;
      const auto seen = read_scalars(
          {run.iterations, run.excess, length(missing), greatest(magnitude(missing))}, {missing});
      const Ending ending = ending_of(seen[1], seen[0] >= as_double(most));
      if (is_first) trial.error = seen[3];
      if (ending != Ending::solved || !(seen[2] < size / 4)) return ending;
      size = seen[2];
    }
    trial.full_rank = true;
    return Ending::solved;
  }

  const LeastSquares& problem_;
  const Sizes& sizes_;
  LsmrSettings settings_;
  Term b_;
  std::optional<Term> so_far_;
  double b_norm_;
  double widest_;
  double epsilon_;
  std::int64_t iterations_ = 0;
  double told_residual_ = 1;
  bool cancelled_ = false;
};

}  // namespace

Fit fit_by_lsmr(const LeastSquares& problem, const Term& b, const LsmrSettings& settings) {
  LsmrSettings rest = settings;
  const auto fit_to = [&](const Term& rhs, const std::optional<Term>& so_far) {
    if (so_far) rest.guess.reset();
    Fit fit = LsmrAttempt(problem, rhs, so_far, rest).run();
    rest.most_iterations -= fit.iterations;
    return fit;
  };
  return refine_past_heavy_rows(problem, b, widest_spread(problem.element), fit_to);
}

}  // namespace lazysparse::detail::solvers
