#include "runtime/solvers/refinement.hpp"

#include <cmath>

#include "runtime/solvers/hidden_error.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr int most_corrections = 40;
/// Refinement has converged when a correction is this small, relative to the solution.
constexpr double negligible_correction = 1e-3;
/// A correction is evidence of the error only if it was itself computed at least this well.
constexpr double telling_reduction = 1e-3;
/// An iterative method sees only an estimate of the residual, so it aims a little lower.
constexpr double aim = 0.8;
/// What must become of a measure of error in one step, for that to count as progress.
constexpr double progress = 0.7;

struct Accuracy {
  /// Componentwise: the least relative change in the entries of A and b that makes x exact.
  double backward_error = std::numeric_limits<double>::infinity();
  /// Relative to x.
  double correction = std::numeric_limits<double>::infinity();
};

Accuracy accuracy_of(const System& system, const Goal& goal, const Candidate& candidate,
                     const Term& correction, Corrector::Kind source) {
  const Term x = magnitude(in_double(candidate.x));
  const Term terms = apply_magnitudes(system.matrix, x) + magnitude(goal.b);
  // A row whose terms should all be zero holds only noise, and is judged by the size of all of x
  // (Arioli, Demmel and Duff).
  const Term normwise = system.row_sizes() * greatest(x);
  // Such a row may yet decide the largest unknowns, which an iteration's correction would not show.
  const bool excuses_noise = source != Corrector::Kind::iterative || has_strong_diagonal(system);
  const double noise =
      excuses_noise ? std::min(1000 * static_cast<double>(system.size) * double_epsilon, 1e-9) : 0;
  const Term scale = where(terms > normwise * noise, terms, normwise);
  const auto measures = read_scalars(
      {greatest(magnitude(candidate.residual) / scale), length(correction) / length(x)});
  return {measures[0], measures[1]};
}

class Refinement {
 public:
  Refinement(const System& system, const Goal& goal, Corrector& corrector,
             const std::optional<Candidate>& start)
      : system_(system), goal_(goal), corrector_(corrector), latest_(start), best_(start) {}

  Outcome run() {
    if (meets_tolerance()) return {Ending::solved, best_};
    for (int step = 0; step < most_corrections; ++step) {
      if (const auto ending = advance(step)) return {*ending, best_};
    }
    return {failure(), best_};
  }

 private:
  [[nodiscard]] bool is(Corrector::Kind kind) const { return corrector_.kind == kind; }
  [[nodiscard]] bool meets_tolerance() const { return best_ && best_->error() <= goal_.tolerance; }
  [[nodiscard]] bool is_backward_stable() const {
    return accuracy_.backward_error <= rounding_level(system_);
  }

  std::optional<Ending> advance(int step) {
    const double error_before = latest_ ? latest_->error() : 1;
    // A narrow miss needs only a few more iterations. After a wide one, rounding may be the cause.
    const bool must_tell = step > 1 || (step == 1 && error_before > 4 * goal_.tolerance);
    const double reduction =
        std::min(aim * goal_.tolerance / error_before, must_tell ? telling_reduction : aim);
    const Term correction =
        latest_ ? corrector_.correct(latest_->residual, latest_->relative.plain * goal_.norms.plain,
                                     reduction)
                : corrector_.correct(goal_.b, goal_.norms.plain, reduction);
    latest_ = check(system_, goal_, latest_ ? in_double(latest_->x) + correction : correction,
                    corrector_.kind);
    const std::optional<Ending> shortfall = corrector_.shortfall();
    const bool is_finite = std::isfinite(latest_->relative.plain + latest_->relative.scaled);
    if (is_finite && (!best_ || latest_->error() < best_->error())) best_ = latest_;

    if (shortfall == Ending::cancelled) return shortfall;
    if (meets_tolerance()) {
      const bool polish = step == 0 && goal_.is_binding && corrector_.needs_polish &&
                          best_->error() > rounding_level(system_);
      return polish ? std::nullopt : std::optional(Ending::solved);
    }
    if (!goal_.is_binding && is_finite &&
        (!shortfall || shortfall == Ending::iteration_limit || shortfall == Ending::stalled)) {
      best_ = latest_;
      return Ending::unchecked;
    }
    if (shortfall) return shortfall;
    if (!is_finite) return Ending::overflow;
    if (step == 0 || latest_->error() < progress * error_before) return std::nullopt;
    // A null space that is given may be all of it, which leaves a regular system.
    if (is(Corrector::Kind::regularised) && goal_.null_space.is_empty()) return failure();
    if (is(Corrector::Kind::iterative) && reduction > telling_reduction) return std::nullopt;
    return judge_stalled(goal_.null_space.removed_from(correction));
  }

  /// The residual no longer falls. That may be all that rounding allows.
  std::optional<Ending> judge_stalled(const Term& correction) {
    const Accuracy before = accuracy_;
    accuracy_ = accuracy_of(system_, goal_, *latest_, correction, corrector_.kind);
    if (is_backward_stable() && accuracy_.correction < negligible_correction &&
        latest_->hidden < negligible_correction) {
      if (is(Corrector::Kind::direct) && rounding_could_hide_error()) {
        return Ending::ill_conditioned;
      }
      if (!goal_.may_be_relaxed) return Ending::tolerance_out_of_reach;
      best_ = latest_;
      return Ending::solved_to_rounding;
    }
    const bool improves = is_backward_stable()
                              ? accuracy_.correction < progress * before.correction
                              : accuracy_.backward_error < progress * before.backward_error;
    return improves ? std::nullopt : std::optional(failure());
  }

  /// A residual can repeat the method's own rounding, as it does that of a substitution, and then a
  /// small correction proves nothing. So noise of that size must move x little too.
  bool rounding_could_hide_error() {
    const Term x = in_double(latest_->x);
    const Term noise = (random_vector(system_.size, 5) - 0.5) * double_epsilon *
                       apply_magnitudes(system_.matrix, magnitude(x));
    const Term moved = corrector_.correct(untyped::cast(noise, x.element()), 1, 1);
    return !(read_scalars({length(moved) / length(x)}).front() < negligible_correction);
  }

  [[nodiscard]] Ending failure() const {
    if (is(Corrector::Kind::regularised)) return Ending::inconsistent;
    return is(Corrector::Kind::direct) && is_backward_stable() ? Ending::ill_conditioned
                                                               : Ending::stalled;
  }

  const System& system_;
  const Goal& goal_;
  Corrector& corrector_;
  std::optional<Candidate> latest_;
  std::optional<Candidate> best_;
  Accuracy accuracy_;
};

}  // namespace

double rounding_level(const System& system) {
  const auto longest_row = static_cast<double>(system.facts.summary.longest_row);
  return 8 * epsilon_of(system.written.element()) + std::sqrt(longest_row) * double_epsilon;
}

Norms norms_of(const System& system, const Term& vector, const Terms& alongside) {
  const auto norms = read_scalars({length(vector), length(vector / system.row_sizes())}, alongside);
  return {norms[0], norms[1]};
}

Goal::Goal(const System& system, const Term& rhs, const SolveOptions& options,
           const NullSpace& known)
    : null_space(known),
      b(known.reachable_part(in_double(rhs))),
      norms(norms_of(system, b, {b})),
      tolerance(tolerance_of(options, rhs.element())),
      may_be_relaxed(!options.tolerance),
      is_binding(options.check) {
  require_finite(norms.plain, "solve", "right-hand side");
}

Candidate check(const System& system, const Goal& goal, const Term& proposal,
                Corrector::Kind source) {
  const Term x = untyped::cast(goal.null_space.removed_from(proposal), system.written.element());
  const Term residual = goal.b - apply_by_parts(system.matrix, x);
  Terms measures{length(residual), length(residual / system.row_sizes())};
  if (goal.is_binding) {
    const auto error = source == Corrector::Kind::regularised ? gross_hidden_error : hidden_error;
    if (const auto hidden = error(system, x, residual)) measures.push_back(*hidden);
  }
  const std::vector<double> found = read_scalars(measures, {x, residual});
  return {x,
          residual,
          {found[0] / goal.norms.plain, found[1] / goal.norms.scaled},
          found.size() > 2 ? found[2] : 0};
}

Outcome refine(const System& system, const Goal& goal, Corrector& corrector,
               const std::optional<Candidate>& start) {
  return Refinement(system, goal, corrector, start).run();
}

}  // namespace lazysparse::detail::solvers
