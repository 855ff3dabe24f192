#include "runtime/solvers/krylov.hpp"

#include <cmath>

namespace lazysparse::detail::solvers {

FinishedLoop iterate_counting(Terms start, const untyped::LoopCondition& goes_on,
                              const std::function<Terms(const Terms&)>& body) {
  // The real limit is a parameter of the condition, so that one plan serves every limit.
  constexpr std::int64_t no_limit = 2'000'000'000;
  start.push_back(Item(0.0));
  Terms end = iterate_quietly(
      start, [&](const Terms& state, const Term&) { return goes_on(state, state.back()); },
      [&](const Terms& state, const Term&) {
        Terms next = body(state);
        next.push_back(state.back() + 1.0);
        return next;
      },
      no_limit);
  return {end, end.back()};
}

Term KrylovProblem::goes_on(const Term& excess, const Term& iterations) const {
  const auto keeps_pace = [&](double deadline, double share_of_digits) {
    return either(iterations < deadline, excess < std::pow(goal(), share_of_digits - 1));
  };
  const Term hopeful = both(keeps_pace(early_patience, 0.2), keeps_pace(patience, 0.5));
  return both(excess > 1.0, both(iterations < most_iterations, hopeful));
}

}  // namespace lazysparse::detail::solvers
