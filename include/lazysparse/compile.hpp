// Functions that are traced once, planned once, and replayed with new arguments.
#pragma once

#include <lazysparse/detail/tracing.hpp>
#include <lazysparse/errors.hpp>

namespace lazysparse {

namespace detail {

template <class X>
using Declared = std::conditional_t<Number<X>, X, Held<X>>;

}  // namespace detail

template <class Signature>
class Compiled;

/// For example Compiled<Vector<double>(Sparse<double>, Vector<double>, double)>. Copies share
/// their plans.
template <class Result, class... Args>
class Compiled<Result(Args...)> {
 public:
  /// Calling it throws InputError.
  Compiled() = default;
  explicit Compiled(std::shared_ptr<detail::TracedFunction> function)
      : function_(std::move(function)) {}

  Result operator()(const detail::ExprLike<detail::Parameter<Args, Args...>>&... arguments) const {
    return detail::from_terms<Result>(
        detail::untyped::call(function_of(*this), {term_of(arguments)...}));
  }

  friend detail::TracedFunction& function_of(const Compiled& compiled) {
    if (!compiled.function_) throw InputError("This Compiled is empty. Make one with compile().");
    return *compiled.function_;
  }

 private:
  std::shared_ptr<detail::TracedFunction> function_;
};

/// Traces `function`, which returns an expression or a tuple of them, on arguments like these.
/// Captures are snapshots: what changes between calls must be an argument. A copy of `function` is
/// traced again for each new shape, so what it captures by reference must then still exist.
template <class Function, detail::Operand... Args>
auto compile(Function function, const Args&... examples) {
  using Parameters = std::tuple<detail::Parameter<Args, Args...>...>;
  using Traced = std::remove_cvref_t<decltype(std::apply(function, std::declval<Parameters&>()))>;
  auto untyped = [traced = std::move(function)](const detail::untyped::Terms& terms) mutable {
    auto arguments = detail::from_terms<Parameters>(terms);
    return detail::to_terms<detail::MapBundle<detail::Lazy, Traced>>(std::apply(traced, arguments));
  };
  return Compiled<detail::MapBundle<detail::Held, Traced>(detail::Declared<Args>...)>(
      detail::untyped::compile(
          untyped, {term_of(detail::ExprLike<detail::Parameter<Args, Args...>>(examples))...}));
}

}  // namespace lazysparse
