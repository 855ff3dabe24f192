// Loops in the graph. The condition and the body are traced, not run: they describe the work.
#pragma once

#include <lazysparse/detail/tracing.hpp>

namespace lazysparse {

namespace detail {

/// Calls with the state, and with the iteration number too if the function has room for it.
template <class State, class F>
auto call_with_state(F& function, const untyped::Terms& state, const untyped::Term& iteration) {
  return std::apply(
      [&](auto... item) {
        if constexpr (std::is_invocable_v<F&, decltype(item)&...>) {
          return function(item...);
        } else {
          return function(item..., Scalar<std::int64_t>(iteration));
        }
      },
      from_terms<ItemsOf<HeldState<State>>>(state));
}

template <class State, class Body>
auto run_loop(const State& start, const untyped::LoopCondition& condition, Body& body,
              const IterateOptions& options) {
  using Result = MapBundle<Lazy, HeldState<State>>;
  const auto untyped_body = [&](const untyped::Terms& state, const untyped::Term& iteration) {
    const auto next = call_with_state<State>(body, state, iteration);
    static_assert(std::is_constructible_v<ItemsOf<Result>, decltype(next)>,
                  "lazysparse: a loop body returns the ranks and element types of its state");
    return to_terms<Result>(next);
  };
  return from_terms<Result>(
      untyped::iterate(to_terms<Result>(start), condition, untyped_body, options));
}

}  // namespace detail

/// While condition(state...) holds, state = body(state...). Gives the last state, as expressions
/// that share one run. `start` is one operand or a tuple. Either function may take the iteration
/// number, counted from 0, as one more argument.
template <class State, class Condition, class Body>
[[nodiscard]] auto iterate(const State& start, Condition condition, Body body,
                           const IterateOptions& options = {}) {
  const auto untyped_condition = [&](const detail::untyped::Terms& state,
                                     const detail::untyped::Term& iteration) {
    const auto holds = detail::call_with_state<State>(condition, state, iteration);
    static_assert(std::is_convertible_v<decltype(holds), ScalarExpr<bool>>,
                  "lazysparse: a loop condition is a comparison of scalars");
    return term_of(ScalarExpr<bool>(holds));
  };
  return detail::run_loop(start, untyped_condition, body, options);
}

/// state = body(state...), `count` times.
template <class State, class Body>
[[nodiscard]] auto repeat(std::int64_t count, const State& start, Body body) {
  return detail::run_loop(start, {}, body, {.max_iterations = count, .stop_at_limit = true});
}

}  // namespace lazysparse
