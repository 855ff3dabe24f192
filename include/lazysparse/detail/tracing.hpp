// The untyped forms of iterate and compile, and the step between tuples and lists of terms.
#pragma once

#include <cstddef>
#include <functional>
#include <lazysparse/values.hpp>
#include <tuple>
#include <utility>

namespace lazysparse {

struct IterateOptions {
  std::int64_t max_iterations = 10'000;
  /// Whether reaching max_iterations ends the loop quietly, instead of throwing SolveError.
  bool stop_at_limit = false;
};

namespace detail {

class TracedFunction;

namespace untyped {

/// Both take the state and the number of the iteration, counted from 0.
using LoopCondition = std::function<Term(const Terms&, const Term&)>;
using LoopBody = std::function<Terms(const Terms&, const Term&)>;
LAZYSPARSE_API Terms iterate(const Terms& start, const LoopCondition& condition,
                             const LoopBody& body, const IterateOptions& options);

LAZYSPARSE_API std::shared_ptr<TracedFunction> compile(std::function<Terms(const Terms&)> function,
                                                       const Terms& examples);
LAZYSPARSE_API Terms call(TracedFunction& function, const Terms& arguments);

}  // namespace untyped

/// One operand or a tuple of them, seen as a list.
template <class Item>
struct Bundle {
  using Items = std::tuple<Item>;
  template <template <class> class F>
  using Map = F<Item>;
};
template <class... Item>
struct Bundle<std::tuple<Item...>> {
  using Items = std::tuple<std::remove_cvref_t<Item>...>;
  template <template <class> class F>
  using Map = std::tuple<F<std::remove_cvref_t<Item>>...>;
};
template <class B>
using ItemsOf = typename Bundle<B>::Items;
template <template <class> class F, class B>
using MapBundle = typename Bundle<B>::template Map<F>;

/// The value type that holds an operand; a built-in number becomes a scalar.
template <class X>
using Held = ValueOf<rank_of<X>, std::conditional_t<std::is_integral_v<X> && !std::same_as<X, bool>,
                                                    std::int64_t, ElementOf<X>>>;
template <class X>
using Lazy = ExprLike<Held<X>>;

/// A floating-point argument takes the precision of the operands beside it.
template <class X, class... Args>
constexpr auto parameter_value() {
  constexpr bool single =
      ((Expression<Args> && std::same_as<RealOf<ElementOf<Args>>, float>) || ...);
  constexpr bool wide =
      ((Expression<Args> && std::same_as<RealOf<ElementOf<Args>>, double>) || ...);
  if constexpr (single != wide && (std::is_floating_point_v<X> || is_complex<X>)) {
    using Real = std::conditional_t<single, float, double>;
    return std::type_identity<
        Scalar<std::conditional_t<is_complex<X>, std::complex<Real>, Real>>>{};
  } else {
    return std::type_identity<Held<X>>{};
  }
}
template <class X, class... Args>
using Parameter = typename decltype(parameter_value<X, Args...>())::type;

template <class B>
struct StateValues {
  using Type = Held<B>;
};
template <class... Item>
struct StateValues<std::tuple<Item...>> {
  using Type = std::tuple<Parameter<std::remove_cvref_t<Item>, std::remove_cvref_t<Item>...>...>;
};
/// The value types of a loop's state.
template <class B>
using HeldState = typename StateValues<B>::Type;

/// The terms of a bundle, after conversion to the expression types in Wanted.
template <class Wanted, class B>
untyped::Terms to_terms(const B& bundle) {
  return std::apply([](const auto&... item) { return untyped::Terms{term_of(item)...}; },
                    ItemsOf<Wanted>(bundle));
}

template <class B>
B from_terms(const untyped::Terms& terms) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return B(std::tuple_element_t<I, ItemsOf<B>>(terms[I])...);
  }
  (std::make_index_sequence<std::tuple_size_v<ItemsOf<B>>>{});
}

}  // namespace detail
}  // namespace lazysparse
