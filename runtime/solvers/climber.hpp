// Takes the right-hand sides of a system up its ladder of methods, one at a time.
#pragma once

#include <map>

#include "runtime/solvers/answer.hpp"
#include "runtime/solvers/prepared.hpp"
#include "runtime/solvers/race.hpp"

namespace lazysparse::detail::solvers {

class Climber {
 public:
  /// It adds its attempts to `record`.
  Climber(const System& system, const Request& request, std::int64_t columns, Record& record);

  /// The last ending, with the best candidate of all.
  [[nodiscard]] Outcome solve(const Goal& goal, std::int64_t column,
                              const std::optional<Candidate>& guess);
  [[nodiscard]] Ending factorize();

  /// The direct method that has solved a column, if one has.
  [[nodiscard]] Corrector* settled_factors() const;
  /// Whether the pattern's history kept a method from being tried. It then no longer will.
  bool forget_history();
  /// For when factors that it chose itself leave no room to work in. Whether there were any.
  bool give_up_factors();
  /// What that attempt knew of its lack of memory, as sentences. It may be empty.
  [[nodiscard]] std::string shortage_of(const SolveAttempt& attempt) const;

 private:
  struct Climb;

  void run(Climb& climb);
  [[nodiscard]] std::optional<Turn> next_turn(const Climb& climb);
  [[nodiscard]] double digits_to_gain(double error) const;
  [[nodiscard]] bool applies(const Rung& rung, const Climb& climb) const;
  [[nodiscard]] bool is_conclusive(const Rung& rung, const Outcome& outcome, const Climb& climb);
  void close_where(Climb& climb, const std::function<bool(const Rung&)>& holds) const;
  [[nodiscard]] bool goes_on(const Rung& rung, const Climb& climb, std::int64_t iterations,
                             double residual) const;
  /// The preconditioners of one method share its limit.
  Outcome iterate_for(const Turn& turn, Climb& climb);
  Outcome take_turn(const Turn& turn, Climb& climb);
  /// In single precision, factors call a matrix singular long before an iteration has to give up.
  /// So one that was stopped only for its time gets more, and counts if it then succeeds.
  void resume_slow_iteration(Climb& climb);
  /// The method stays prepared for the next column, even if the cache has no room for its factors.
  Outcome apply_factors(const Rung& rung, const Climb& climb);
  Outcome use_factors(const Rung& rung, Climb& climb);

  const System& system_;
  const SolveOptions& options_;
  Record& record_;
  double tolerance_;
  std::vector<Rung> ladder_;
  Race race_;
  std::map<const Rung*, Prepared> prepared_;
  std::map<std::pair<Method, Preconditioner>, std::string> shortages_;
  /// The first for the next column.
  const Rung* settled_ = nullptr;
  bool has_passed_over_;
};

}  // namespace lazysparse::detail::solvers
