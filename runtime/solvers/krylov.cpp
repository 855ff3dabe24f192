#include "runtime/solvers/krylov.hpp"

namespace lazysparse::detail::solvers {

Terms iterate_krylov(const KrylovProblem& problem, const Terms& start,
                     const std::function<Term(const Terms&)>& sound,
                     const std::function<Terms(const Terms&)>& body) {
  // The real limits are parameters, so that one plan serves them all.
  constexpr std::int64_t no_limit = 2'000'000'000;
  const auto goes_on = [&](const Terms& state, const Term& /*iteration*/) {
    const Term& iterations = state[0];
    const Term& excess = state[1];
    const Term hopeful = either(iterations < problem.patience, excess < 1 / problem.reduction);
    return both(both(excess > 1.0, sound(state)),
                both(iterations < problem.most_iterations, hopeful));
  };
  return iterate_quietly(
      start, goes_on, [&](const Terms& state, const Term& /*iteration*/) { return body(state); },
      no_limit);
}

}  // namespace lazysparse::detail::solvers
