#include "runtime/solvers/race.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/solvers/direct/routes.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// What is untried must promise so much more than what is known to work.
constexpr double clear_lead = 1.1;
/// The hope for an iteration is its best case, while factors that have worked will work again.
constexpr double lead_over_factors = 2;
/// The true fill of factors is worth learning where iterating costs so many times their analysis.
/// MINRES is the least likely to end well.
constexpr double analyses_to_spend(Method method) { return method == Method::minres ? 2 : 3; }
/// After so many solves, what failed on a pattern is tried again.
constexpr std::int64_t solves_until_doubt = 32;

/// Fewer would cost less than the planning of the next attempt.
double fewest_iterations(const Rung& rung) {
  if (rung.preconditioner == Preconditioner::chebyshev) return 32;
  return rung.entry == Entry::at_once ? 200 : 50;
}

/// In iterations. Chebyshev is first only where it has its full gain.
std::optional<double> least_gain_over_jacobi(const Rung& rung) {
  if (rung.entry == Entry::if_repeated) return 2;
  if (rung.preconditioner == Preconditioner::chebyshev) return chebyshev_gain;
  return std::nullopt;
}

/// A method that lost is not run again, so its pace would never show that a shorter time step or
/// more damping has made the values easier. Multigrid and factors care little about those.
void forget_paces_if_easier(Experience& experience, const Survey& survey) {
  constexpr double negligible = 1e-4;
  const double dominance = std::max(2 * survey.mean_share - 1, negligible);
  // Values that are hard and easy in turn would otherwise lose the paces each time.
  const bool is_easier =
      dominance > 4 * std::max(experience.least_dominance, experience.dominance_tried);
  if (is_easier) {
    experience.dominance_tried = dominance;
    std::erase_if(experience.paces, [](const auto& known) {
      return is_iterative(known.first.first) && known.first.second != Preconditioner::amg;
    });
  }
  if (is_easier || dominance < experience.least_dominance) experience.least_dominance = dominance;
}

Digest values_of(const System& system) {
  Digest digest = system.key.parameters;
  for (const Datum* source : system.key.sources) digest.add(source->id());
  return digest;
}

}  // namespace

Race::Race(const System& system, double columns, bool remembers)
    : system_(system), columns_left_(columns), remembers_(remembers), note_(system, "experience") {
  if (remembers) experience_ = note_.read().value_or(Experience{});
  has_history_ = experience_.solves > 0;
  if (experience_.solves++ % solves_until_doubt == 0) {
    experience_.failures.clear();
    experience_.dominance_tried = 0;
    experience_.is_indefinite = experience_.is_singular = false;
  }
  forget_paces_if_easier(experience_, *system.survey);
  if (const Digest values = values_of(system);
      std::exchange(experience_.values, values) != values) {
    experience_.seconds_on_values = 0;
    experience_.ready.clear();
  }
}

Turn Race::next_turn(std::span<const Rung* const> contenders, double digits) {
  if (contenders.size() == 1) return {contenders.front()};
  const Rung* best = *std::ranges::min_element(
      contenders, {}, [&](const Rung* rung) { return seconds_for(*rung, digits, true); });
  // Until its analysis, the cost of a factorisation is a guess that may be far too high.
  const Rung* unanalysed = contenders.back();
  if (is_iterative(unanalysed->method) || cost_of(*unanalysed).once == 0) unanalysed = nullptr;
  const double until_analysis =
      unanalysed != nullptr ? analyses_to_spend(best->method) * cost_of(*unanalysed).once : never;
  const bool is_overdue = unanalysed != nullptr && can_afford_to_check(*unanalysed, *best, digits);
  if (best == unanalysed || is_overdue ||
      (known_pace(choice_of(*best)) && until_analysis < seconds_for(*best, digits, true))) {
    analyse(*unanalysed);
    return next_turn(contenders, digits);
  }
  if (!is_iterative(best->method)) return {best};
  double next_best = best->entry == Entry::at_once ? until_analysis : never;
  for (const Rung* rival : contenders) {
    if (rival != best) next_best = std::min(next_best, seconds_for(*rival, digits, false));
  }

  return next_best == never ? Turn{best} : turn_within(*best, next_best, digits);
}

void Race::learn(const Turn& turn, const Outcome& outcome, double digits, double gained) {
  const auto iterations = static_cast<double>(outcome.iterations);
  const Experience::Choice choice = choice_of(*turn.rung);
  spend(*turn.rung, iterations);
  if (is_success(outcome.ending) && iterations > 0) {
    experience_.paces[choice] = {iterations / digits, true};
  } else if (outcome.ending == Ending::too_slow && turn.patience) {
    // Early iterations say little about later ones. At least doubling makes the race end.
    const double least = 2 * static_cast<double>(*turn.patience) / digits;
    experience_.paces[choice] = {
        std::clamp(iterations / std::max(gained, 1e-3), least, 10 * least)};
    // Then the values are harder than those from which Jacobi's pace is known.
    const auto plain = experience_.paces.find({choice.first, Preconditioner::jacobi});
    if (plain == experience_.paces.end() || plain->first == choice) return;
    if (const auto gain = least_gain_over_jacobi(*turn.rung)) {
      plain->second = {std::max(plain->second.iterations_a_digit,
                                *gain * experience_.paces[choice].iterations_a_digit)};
    }
  }
}

void Race::learn_factors(const Rung& rung) {
  experience_.paces[choice_of(rung)] = {0, true};
  spend(rung, 1);
}

void Race::finish_column() {
  columns_left_ = std::max(columns_left_ - 1, 1.0);
  if (!remembers_) return;
  Experience afterwards = experience_;
  afterwards.seconds += seconds_;
  afterwards.seconds_on_values += seconds_;
  note_.write(afterwards);
}

bool Race::can_factor_within(const Rung& rung, double seconds) {
  // History is left out, since this decides a verdict.
  if (!(hopeful_cost(shape_of(system_.matrix), system_.facts.summary, system_.engine.target,
                     rung.method, rung.preconditioner)
            .first_seconds(1) < seconds))
    return false;
  analyse(rung);
  return cost_of(rung).first_seconds(1) < seconds;
}

const Cost& Race::cost_of(const Rung& rung) {
  const auto [entry, is_new] = costs_.try_emplace(choice_of(rung));
  if (is_new) entry->second = predicted_cost(system_, rung.method, rung.preconditioner);
  return entry->second;
}

bool Race::can_afford_to_check(const Rung& factors, const Rung& best, double digits) {
  constexpr double usual_overestimate = 2.5;
  // Hubs that do fill the factors make the analysis slow and large, so only a short one is risked.
  constexpr double longest_risked_seconds = 0.5;
  const double analysis = cost_of(factors).once;
  const bool is_guess_wild =
      may_end_in_dense_core(system_.facts.summary) && analysis < longest_risked_seconds;
  if (is_guess_wild) return experience_.seconds >= 2 * analysis;
  return experience_.seconds >= 8 * analysis &&
         seconds_for(factors, digits, true) < usual_overestimate * seconds_for(best, digits, true);
}

void Race::analyse(const Rung& rung) {
  costs_[choice_of(rung)] = cost_after_analysis(system_, rung.method);
}

std::optional<Experience::Pace> Race::known_pace(const Experience::Choice& choice) const {
  const auto found = experience_.paces.find(choice);
  return found == experience_.paces.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Experience::Pace> Race::pace_with_jacobi(Method method) const {
  if (const auto measured = known_pace({method, Preconditioner::jacobi})) return measured;
  auto pace = known_pace({method, Preconditioner::chebyshev});
  if (!pace) return pace;
  // Near its best, Chebyshev's pace says only that the system is easy.
  const double slowness = std::pow(pace->iterations_a_digit, 2) - std::pow(chebyshev_best_pace, 2);
  pace->iterations_a_digit = chebyshev_gain * std::sqrt(std::max(slowness, 0.1));
  return pace;
}

double Race::expected_iterations(const Rung& rung, double digits) const {
  if (const auto pace = known_pace(choice_of(rung))) return pace->iterations_a_digit * digits;
  const bool stands_in = rung.preconditioner == Preconditioner::jacobi &&
                         experience_.failures.contains({rung.method, Preconditioner::chebyshev});
  if (rung.entry == Entry::at_once || stands_in) return 0;
  if (rung.entry == Entry::if_repeated && !has_history_) return never;
  const auto plain = pace_with_jacobi(rung.method);
  const auto faster_by = [&](double factor) {
    return plain && plain->has_converged ? plain->iterations_a_digit * digits / factor : never;
  };
  switch (rung.preconditioner) {
    case Preconditioner::jacobi: return faster_by(1);
    case Preconditioner::ic: return faster_by(2.8);
    case Preconditioner::chebyshev:
      return std::max(faster_by(chebyshev_gain), chebyshev_best_pace * digits);
    // It varies widely. On a pattern that comes again, a hope that fails costs one solve of many.
    case Preconditioner::ilu: return std::min(faster_by(4), (has_history_ ? 2 : 10) * digits);
    default: return 2.4 * digits;
  }
}

// Looking ahead, what a solve does once counts as free when it is likely to pay for itself: the
// set-up of a strong preconditioner as soon as the pattern comes again, and anything else when
// solving has cost as much.
double Race::seconds_for(const Rung& rung, double digits, bool looks_ahead) {
  const Cost& cost = cost_of(rung);
  const bool iterates = is_iterative(rung.method);
  const auto pace = known_pace(choice_of(rung));
  const bool is_once_paid =
      (iterates && pace) || (looks_ahead && has_history_ &&
                             (rung.entry == Entry::if_slow || experience_.seconds >= cost.once));
  const bool is_setup_paid = experience_.ready.contains(choice_of(rung)) ||
                             (looks_ahead && experience_.seconds_on_values >= cost.setup);
  const double solving = iterates ? columns_left_ * expected_iterations(rung, digits) * cost.step
                                  : cost.step + (columns_left_ - 1) * cost.step_in_block;
  const double seconds =
      (is_once_paid ? 0 : cost.once) + (is_setup_paid ? 0 : cost.setup) + solving;
  if (pace || !looks_ahead) return seconds;
  const bool have_factors_worked = std::ranges::any_of(
      experience_.paces, [](const auto& known) { return !is_iterative(known.first.first); });
  return seconds * (iterates && have_factors_worked ? lead_over_factors : clear_lead);
}

Turn Race::turn_within(const Rung& rung, double seconds, double digits) {
  const double affordable =
      std::clamp(seconds / columns_left_ / cost_of(rung).step, fewest_iterations(rung), 1e9);
  const auto pace = known_pace(choice_of(rung));
  const double usual = pace && pace->has_converged ? 1.25 * pace->iterations_a_digit * digits : 0;
  const double expected = pace ? std::min(pace->iterations_a_digit * digits, 1e9) : 0;
  const double patience = std::max({affordable, usual, expected});
  // On a flow its residual stays level until the inflow has crossed the domain, and then drops.
  const bool may_start_late =
      rung.method == Method::bicgstab && pace && rung.entry == Entry::at_once;
  return {&rung, std::llround(patience),
          std::llround(may_start_late ? patience : std::max(affordable / 4, usual))};
}

void Race::spend(const Rung& rung, double steps) {
  const Cost& cost = cost_of(rung);
  seconds_ +=
      (experience_.ready.insert(choice_of(rung)).second ? cost.setup : 0) + steps * cost.step;
}

}  // namespace lazysparse::detail::solvers
