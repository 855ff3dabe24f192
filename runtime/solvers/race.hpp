// The automatic choice between iterations and factors: whichever is predicted to finish first gets
// its turn, for about as long as the next best would take.
#pragma once

#include <span>

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/experience.hpp"
#include "runtime/solvers/iterative.hpp"
#include "runtime/solvers/ladder.hpp"
#include "runtime/solvers/note.hpp"

namespace lazysparse::detail::solvers {

struct Turn {
  const Rung* rung = nullptr;
  /// Of an iteration that has a rival. As in IterativeMethod.
  std::optional<std::int64_t> patience = {};
  std::int64_t early_patience = 0;
};

class Race {
 public:
  /// With `remembers`, it starts from what earlier solves on the pattern showed, and adds to that.
  Race(const System& system, double columns, bool remembers);

  /// `digits` are still to be gained. Of the `contenders` only the last may be a factorisation,
  /// whose analysis is done here if it looks the cheapest, or if that costs little beside the rest.
  [[nodiscard]] Turn next_turn(std::span<const Rung* const> contenders, double digits);

  /// An iteration that was to gain `digits` has gained `gained`.
  void learn(const Turn& turn, const Outcome& outcome, double digits, double gained);
  void learn_factors(const Rung& rung);
  void learn_failure(const Rung& rung) { experience_.failures.insert(choice_of(rung)); }
  void learn_indefinite() { experience_.is_indefinite = true; }
  void learn_singular() { experience_.is_singular = true; }
  void finish_column();
  void forget() const { note_.write({}); }

  [[nodiscard]] bool has_failed(const Rung& rung) const {
    return experience_.failures.contains(choice_of(rung)) ||
           (experience_.is_singular && is_elimination(rung.method) && !rung.regularised);
  }
  [[nodiscard]] bool is_indefinite() const { return experience_.is_indefinite; }
  [[nodiscard]] bool has_history() const { return has_history_; }
  [[nodiscard]] bool can_factor_within(const Rung& rung, double seconds);

 private:
  static Experience::Choice choice_of(const Rung& rung) {
    return {rung.method, rung.preconditioner};
  }

  [[nodiscard]] const Cost& cost_of(const Rung& rung);
  /// Whether the run has been long enough for an analysis of factors that are not expected to win.
  [[nodiscard]] bool can_afford_to_check(const Rung& factors, const Rung& best, double digits);
  void analyse(const Rung& rung);
  [[nodiscard]] std::optional<Experience::Pace> known_pace(const Experience::Choice& choice) const;
  /// Measured, or else inferred from that with Chebyshev.
  [[nodiscard]] std::optional<Experience::Pace> pace_with_jacobi(Method method) const;
  [[nodiscard]] double expected_iterations(const Rung& rung, double digits) const;
  [[nodiscard]] double seconds_for(const Rung& rung, double digits, bool looks_ahead);
  [[nodiscard]] Turn turn_within(const Rung& rung, double seconds, double digits);
  void spend(const Rung& rung, double steps);

  const System& system_;
  double columns_left_;
  bool remembers_;
  Note<Experience> note_;
  Experience experience_;
  bool has_history_ = false;
  /// The experience counts the time of this solve only once it is over.
  double seconds_ = 0;
  std::map<Experience::Choice, Cost> costs_;
};

}  // namespace lazysparse::detail::solvers
