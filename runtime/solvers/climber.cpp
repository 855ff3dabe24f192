#include "runtime/solvers/climber.hpp"

#include <algorithm>
#include <cmath>
#include <lazysparse/errors.hpp>
#include <set>

#include "runtime/solvers/methods.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// How far past its time an iteration may go once it is halfway.
constexpr std::int64_t overtime = 2;

/// Up to this long, factors are made to confirm that an iteration was right to find no solution.
constexpr double confirming_seconds = 0.2;

/// Experience is of no use where the user takes part in the choice.
bool may_remember(const SolveOptions& options) {
  return options.method == Method::automatic && options.check && !options.max_iterations &&
         options.preconditioner != Preconditioner::user;
}

}  // namespace

/// Where one right-hand side stands on its way up the ladder.
struct Climber::Climb {
  std::int64_t column = 0;
  /// Null while factoring alone.
  const Goal* goal = nullptr;
  /// The last ending, with the best candidate of all.
  Outcome so_far = Outcome{.ending = Ending::stalled, .best = std::nullopt};
  /// Where the next iteration goes on from.
  std::optional<Candidate> start = {};
  std::map<Method, std::int64_t> iterations = {};
  std::set<const Rung*> closed = {};
  /// Factors have had their turn, so their variants come before any more iterations.
  bool is_factoring = false;
  bool has_regular_factors = false;
  bool has_broken_down = false;
  /// The latest iteration that was stopped only for its time.
  std::optional<Turn> slow_turn = {};

  [[nodiscard]] double error() const { return start ? start->error() : 1; }
  void add(const Outcome& outcome) {
    so_far.ending = outcome.ending;
    const std::optional<Candidate>& best = so_far.best;
    if (outcome.best &&
        (is_success(outcome.ending) || !best || outcome.best->error() < best->error()))
      so_far.best = outcome.best;
  }
};

Climber::Climber(const System& system, const Request& request, std::int64_t columns, Record& record)
    : system_(system),
      options_(request.options),
      record_(record),
      tolerance_(tolerance_of(options_, system.written.element())),
      ladder_(for_diagonal_shares(
          ladder_for(shape_of(system.written), system.facts, request, system.engine.target),
          system.survey->least_share, system.survey->mean_share)),
      race_(system, static_cast<double>(columns), may_remember(options_)),
      has_passed_over_(race_.is_indefinite()) {}

Outcome Climber::solve(const Goal& goal, std::int64_t column,
                       const std::optional<Candidate>& guess) {
  Climb climb{.column = column, .goal = &goal, .start = guess};
  run(climb);
  resume_slow_iteration(climb);
  return climb.so_far;
}

Ending Climber::factorize() {
  Climb climb{};
  run(climb);
  return climb.so_far.ending;
}

Corrector* Climber::settled_factors() const {
  return settled_ == nullptr ? nullptr
                             : std::get<std::unique_ptr<Corrector>>(prepared_.at(settled_)).get();
}

bool Climber::forget_history() {
  const bool has_skipped = race_.has_history() && has_passed_over_;
  if (has_skipped) race_.forget();
  return has_skipped;
}

bool Climber::give_up_factors() {
  if (options_.method != Method::automatic) return false;
  bool had_any = false;
  for (auto& [rung, prepared] : prepared_) {
    // Nothing is leaner than substitution.
    if (rung->method == Method::triangular || std::holds_alternative<Ending>(prepared)) continue;
    prepared = Ending::too_large;
    if (settled_ == rung) settled_ = nullptr;
    had_any = true;
  }
  return had_any;
}

std::string Climber::shortage_of(const SolveAttempt& attempt) const {
  const auto found = shortages_.find({attempt.method, attempt.preconditioner});
  return found == shortages_.end() ? std::string() : found->second;
}

void Climber::run(Climb& climb) {
  while (const std::optional<Turn> turn = next_turn(climb)) {
    const Rung& rung = *turn->rung;
    system_.shortage.clear();
    Outcome outcome =
        is_iterative(rung.method) ? take_turn(*turn, climb) : use_factors(rung, climb);
    if (!system_.shortage.empty())
      shortages_[{rung.method, rung.preconditioner}] = system_.shortage;
    record_.add_attempt(rung, outcome.ending, outcome.iterations);
    climb.add(outcome);
    if (is_conclusive(rung, outcome, climb)) break;
  }
  race_.finish_column();
}

std::optional<Turn> Climber::next_turn(const Climb& climb) {
  if (settled_ != nullptr && !climb.closed.contains(settled_)) return Turn{settled_};
  std::vector<const Rung*> contenders;
  for (const Rung& rung : ladder_) {
    if (climb.closed.contains(&rung) || !applies(rung, climb)) continue;
    if (race_.has_failed(rung)) {
      has_passed_over_ = true;
    } else if (!is_iterative(rung.method)) {
      // Without a check the first method's answer stands, so nothing races it.
      if (contenders.empty() || options_.check) contenders.push_back(&rung);
      break;
    } else if (!climb.is_factoring) {
      contenders.push_back(&rung);
    }
  }
  if (contenders.empty()) return std::nullopt;
  const Turn turn = race_.next_turn(contenders, digits_to_gain(climb.error()));
  has_passed_over_ |= turn.rung != contenders.front() &&
                      contenders.front()->entry == Entry::at_once && climb.iterations.empty() &&
                      !is_iterative(turn.rung->method);
  return turn;
}

double Climber::digits_to_gain(double error) const {
  return std::max(std::log10(error / tolerance_), 1.0);
}

bool Climber::applies(const Rung& rung, const Climb& climb) const {
  const Survey& survey = *system_.survey;
  const bool may_be_definite =
      survey.diagonal_has_one_sign() && !survey.is_saddle_point && !race_.is_indefinite();
  switch (rung.when) {
    case When::always: break;
    case When::triangular: return survey.triangular;
    case When::may_be_definite: return survey.passes_as_hermitian && may_be_definite;
    case When::indefinite: return survey.passes_as_hermitian && !may_be_definite;
    case When::not_hermitian: return !survey.passes_as_hermitian;
    case When::after_breakdown: return climb.has_broken_down;
  }
  return true;
}

bool Climber::is_conclusive(const Rung& rung, const Outcome& outcome, const Climb& climb) {
  if (!is_final(outcome.ending)) return false;
  if (outcome.ending != Ending::inconsistent) return true;
  // A shift may be all that kept it from the tolerance, which proves no inconsistency.
  if (rung.regularised) return !outcome.best || outcome.best->relative.plain >= 100 * tolerance_;
  const auto factors = std::ranges::find_if(ladder_, [&](const Rung& later) {
    return &later > &rung && !is_iterative(later.method) && applies(later, climb);
  });
  return factors == ladder_.end() || !race_.can_factor_within(*factors, confirming_seconds);
}

void Climber::close_where(Climb& climb, const std::function<bool(const Rung&)>& holds) const {
  for (const Rung& rung : ladder_) {
    if (holds(rung)) climb.closed.insert(&rung);
  }
}

bool Climber::goes_on(const Rung& rung, const Climb& climb, std::int64_t iterations,
                      double residual) const {
  for (const auto& [method, earlier] : climb.iterations) iterations += earlier;
  return options_.progress({rung.method, rung.preconditioner, climb.column, iterations, residual});
}

Outcome Climber::iterate_for(const Turn& turn, Climb& climb) {
  const Rung& rung = *turn.rung;
  const std::int64_t allowed = options_.max_iterations.value_or(default_iterations(system_.size)) -
                               climb.iterations[rung.method];
  IterativeMethod method = iterative_method(rung.method, rung.preconditioner, options_);
  method.patience = turn.patience.value_or(allowed);
  method.most_iterations = std::min(allowed, overtime * method.patience);
  if (turn.patience) method.early_patience = turn.early_patience;
  if (options_.progress) {
    method.tell = [&](std::int64_t iterations, double residual) {
      return goes_on(rung, climb, iterations, residual);
    };
  }
  const bool has_leaner_rival = options_.preconditioner == Preconditioner::automatic &&
                                rung.preconditioner != Preconditioner::jacobi &&
                                rung.preconditioner != Preconditioner::none;
  Outcome outcome{Ending::no_room};
  try {
    outcome = iterate(system_, *climb.goal, method, climb.start);
  } catch (const OutOfMemory& error) {
    if (!has_leaner_rival) throw;
    system_.note_refusal(error);
  }
  if (outcome.ending == Ending::iteration_limit && method.most_iterations < allowed) {
    outcome.ending = Ending::too_slow;
  }
  climb.iterations[rung.method] += outcome.iterations;
  return outcome;
}

Outcome Climber::take_turn(const Turn& turn, Climb& climb) {
  const Rung& rung = *turn.rung;
  const double error = climb.error();
  Outcome outcome = iterate_for(turn, climb);
  if (outcome.best && outcome.best->error() < error) climb.start = outcome.best;
  race_.learn(turn, outcome, digits_to_gain(error), std::log10(error / climb.error()));

  const Ending ending = outcome.ending;
  if (ending == Ending::too_slow && turn.patience) {
    climb.slow_turn = turn;
  } else if (ending == Ending::singular || ending == Ending::inconsistent) {
    close_where(climb, [](const Rung& other) { return is_iterative(other.method); });
  } else if (ending == Ending::iteration_limit) {
    close_where(climb, [&](const Rung& other) { return other.method == rung.method; });
    climb.has_broken_down |= !options_.max_iterations;
  } else if (!is_final(ending)) {
    climb.closed.insert(&rung);
    const bool is_indefinite = ending == Ending::not_definite && rung.method == Method::cg;
    is_indefinite ? race_.learn_indefinite() : race_.learn_failure(rung);
    climb.has_broken_down |= ending == Ending::breakdown || ending == Ending::stalled;
  }
  return outcome;
}

void Climber::resume_slow_iteration(Climb& climb) {
  const Ending verdict = climb.so_far.ending;
  if (!climb.slow_turn || !climb.is_factoring || !is_single(system_.data_element) ||
      is_success(verdict) || verdict >= Ending::tolerance_out_of_reach) {
    return;
  }
  constexpr std::int64_t more_time = 20;
  const std::int64_t patience = more_time * climb.slow_turn->patience.value_or(0);
  Outcome outcome = iterate_for({climb.slow_turn->rung, patience, patience}, climb);
  if (!is_success(outcome.ending) && outcome.ending != Ending::cancelled) return;
  Rung resumed = *climb.slow_turn->rung;
  resumed.reason = "with more time, since the factors found no solution";
  record_.add_attempt(resumed, outcome.ending, outcome.iterations);
  climb.add(outcome);
}

Outcome Climber::apply_factors(const Rung& rung, const Climb& climb) {
  auto known = prepared_.find(&rung);
  if (known == prepared_.end()) {
    if (options_.progress && !goes_on(rung, climb, 0, climb.error())) return {Ending::cancelled};
    known = prepared_.emplace(&rung, prepare(system_, rung, options_)).first;
  }
  if (const Ending* defect = std::get_if<Ending>(&known->second)) return {*defect};
  if (climb.goal == nullptr) return {Ending::solved};
  try {
    return refine(system_, *climb.goal, *std::get<std::unique_ptr<Corrector>>(known->second));
  } catch (const OutOfMemory& error) {
    if (!give_up_factors()) throw;
    system_.note_refusal(error);
    return {Ending::too_large};
  }
}

Outcome Climber::use_factors(const Rung& rung, Climb& climb) {
  Outcome outcome = apply_factors(rung, climb);
  climb.closed.insert(&rung);
  climb.is_factoring = rung.method != Method::triangular;
  if (outcome.ending == Ending::inconsistent && climb.has_regular_factors)
    outcome.ending = Ending::ill_conditioned;
  climb.has_broken_down |= outcome.ending == Ending::bad_pivot;
  climb.has_regular_factors |= outcome.ending == Ending::stalled && rung.method != Method::ldl;

  if (outcome.ending == Ending::too_large) {
    close_where(climb, [](const Rung& other) { return !is_iterative(other.method); });
    climb.is_factoring = false;
  } else if (outcome.ending == Ending::singular && rung.method == Method::ldl) {
    close_where(climb, [](const Rung& other) { return !other.regularised; });
  } else if (outcome.ending == Ending::not_definite && rung.regularised) {
    race_.learn_indefinite();
    climb.is_factoring = false;
  } else if (is_success(outcome.ending) && rung.regularised) {
    race_.learn_singular();
  } else if (is_success(outcome.ending)) {
    settled_ = &rung;
    race_.learn_factors(rung);
    for (const Rung* failed : climb.closed) {
      if (failed != &rung && failed->method == Method::ldl) race_.learn_failure(*failed);
    }
  }
  return outcome;
}

}  // namespace lazysparse::detail::solvers
