// Functions of single entries. Scalars broadcast. On a sparse matrix they touch stored entries
// only; of two sparse matrices, those stored in either (for hadamard: in both).
#pragma once

#include <lazysparse/expressions.hpp>

namespace lazysparse {

namespace detail {

template <class... X>
constexpr Rank broadcast_rank() {
  constexpr auto has = [](Rank rank) { return ((rank_of<X> == rank) || ...); };
  static_assert(int{has(Rank::vector)} + int{has(Rank::dense)} + int{has(Rank::sparse)} <= 1,
                "lazysparse: element-wise operands must be of one kind, or scalars");
  if (has(Rank::vector)) return Rank::vector;
  if (has(Rank::dense)) return Rank::dense;
  return has(Rank::sparse) ? Rank::sparse : Rank::scalar;
}

/// Computes in T and gives Result.
template <class Result, class T, class... X>
auto map(Function function, const X&... operands) {
  return ExprOf<broadcast_rank<X...>(), Result>(
      untyped::elementwise(function, {as_term<T>(operands)...}));
}

template <template <class> class Result = std::type_identity_t, class E>
auto map_field(Function function, const E& operand) {
  using T = ElementOf<E>;
  static_assert(is_field<T>, "lazysparse: this needs real or complex elements; use cast<T>(...)");
  return map<Result<T>, T>(function, operand);
}

template <class A, class B>
auto map_numbers(Function function, const A& a, const B& b) {
  using T = CommonElement<A, B>;
  static_assert(!std::same_as<T, bool>, "lazysparse: no arithmetic on masks; use cast<T>(...)");
  return map<T, T>(function, a, b);
}

template <class A, class B>
auto map_ordered(Function function, const A& a, const B& b) {
  static_assert(!is_complex<CommonElement<A, B>>, "lazysparse: complex numbers have no order");
  return map_numbers(function, a, b);
}

template <Function F, class A, class B>
auto compare(const A& a, const B& b) {
  using T = CommonElement<A, B>;
  static_assert(F == Function::equal || F == Function::not_equal || !is_complex<T>,
                "lazysparse: complex numbers have no order");
  return map<bool, T>(F, a, b);
}

template <class... X>
auto map_masks(Function function, const X&... operands) {
  static_assert((std::same_as<ElementOf<X>, bool> && ...),
                "lazysparse: logical operators take the results of comparisons");
  return map<bool, bool>(function, operands...);
}

}  // namespace detail

template <detail::Expression E>
auto abs(const E& e) {
  return detail::map_field<detail::RealOf>(detail::Function::abs, e);
}
template <detail::Expression E>
auto real(const E& e) {
  return detail::map_field<detail::RealOf>(detail::Function::real, e);
}
template <detail::Expression E>
auto imag(const E& e) {
  return detail::map_field<detail::RealOf>(detail::Function::imag, e);
}
template <detail::Expression E>
auto conj(const E& e) {
  return detail::map_field(detail::Function::conj, e);
}
/// x / |x|, and 0 at 0.
template <detail::Expression E>
auto sign(const E& e) {
  return detail::map_field(detail::Function::sign, e);
}
template <detail::Expression E>
auto sqrt(const E& e) {
  return detail::map_field(detail::Function::sqrt, e);
}
template <detail::Expression E>
auto exp(const E& e) {
  return detail::map_field(detail::Function::exp, e);
}
template <detail::Expression E>
auto log(const E& e) {
  return detail::map_field(detail::Function::log, e);
}
template <detail::Expression E>
auto sin(const E& e) {
  return detail::map_field(detail::Function::sin, e);
}
template <detail::Expression E>
auto cos(const E& e) {
  return detail::map_field(detail::Function::cos, e);
}

template <class U, detail::Expression E>
auto cast(const E& e) {
  static_assert(detail::is_field<U>, "lazysparse: cast gives real or complex elements");
  static_assert(detail::is_complex<U> || !detail::is_complex<detail::ElementOf<E>>,
                "lazysparse: cast would drop the imaginary part; use real(...) or abs(...)");
  return detail::ExprOf<detail::rank_of<E>, U>(
      detail::untyped::cast(term_of(e), detail::element_of<U>()));
}

template <class A, class B>
requires detail::Operands<A, B>
auto hadamard(const A& a, const B& b) {
  return detail::map_numbers(detail::Function::multiply, a, b);
}
template <class A, class B>
requires detail::Operands<A, B>
auto divide(const A& a, const B& b) {
  static_assert(detail::is_field<detail::CommonElement<A, B>>,
                "lazysparse: division needs real or complex elements; use cast<T>(...)");
  return detail::map_numbers(detail::Function::divide, a, b);
}
template <class A, class B>
requires detail::Operands<A, B>
auto pow(const A& base, const B& exponent) {
  static_assert(detail::is_field<detail::CommonElement<A, B>>,
                "lazysparse: pow needs real or complex elements; use cast<T>(...)");
  return detail::map_numbers(detail::Function::pow, base, exponent);
}
template <class A, class B>
requires detail::Operands<A, B>
auto atan2(const A& y, const B& x) {
  static_assert(detail::is_real<detail::CommonElement<A, B>>,
                "lazysparse: atan2 needs real elements");
  return detail::map_numbers(detail::Function::atan2, y, x);
}

/// NaN in either operand gives NaN.
template <class A, class B>
requires detail::Operands<A, B>
auto min(const A& a, const B& b) { return detail::map_ordered(detail::Function::min, a, b); }
template <class A, class B>
requires detail::Operands<A, B>
auto max(const A& a, const B& b) { return detail::map_ordered(detail::Function::max, a, b); }
// Operands of one type also match std::min and std::max; these overloads win by their constraint.
template <detail::Expression E>
auto min(const E& a, const E& b) {
  return detail::map_ordered(detail::Function::min, a, b);
}
template <detail::Expression E>
auto max(const E& a, const E& b) {
  return detail::map_ordered(detail::Function::max, a, b);
}

template <class A, class B>
requires detail::Operands<A, B>
auto operator<(const A& a, const B& b) { return detail::compare<detail::Function::less>(a, b); }
template <class A, class B>
requires detail::Operands<A, B>
auto operator>(const A& a, const B& b) { return detail::compare<detail::Function::less>(b, a); }
template <class A, class B>
requires detail::Operands<A, B>
auto operator<=(const A& a, const B& b) {
  return detail::compare<detail::Function::less_equal>(a, b);
}
template <class A, class B>
requires detail::Operands<A, B>
auto operator>=(const A& a, const B& b) {
  return detail::compare<detail::Function::less_equal>(b, a);
}
template <class A, class B>
requires detail::Operands<A, B>
auto operator==(const A& a, const B& b) { return detail::compare<detail::Function::equal>(a, b); }
template <class A, class B>
requires detail::Operands<A, B>
auto operator!=(const A& a, const B& b) {
  return detail::compare<detail::Function::not_equal>(a, b);
}

template <class A, class B>
requires detail::Operands<A, B>
auto operator&&(const A& a, const B& b) {
  return detail::map_masks(detail::Function::logical_and, a, b);
}
template <class A, class B>
requires detail::Operands<A, B>
auto operator||(const A& a, const B& b) {
  return detail::map_masks(detail::Function::logical_or, a, b);
}
template <detail::Expression E>
auto operator!(const E& e) {
  return detail::map_masks(detail::Function::logical_not, e);
}

/// Entries of `a` where the mask holds, of `b` elsewhere. Two built-in numbers give double.
template <detail::Expression Mask, detail::Operand A, detail::Operand B>
auto where(const Mask& mask, const A& a, const B& b) {
  static_assert(std::same_as<detail::ElementOf<Mask>, bool>,
                "lazysparse: the first argument of where is the result of a comparison");
  using T = detail::CommonElement<A, B>;
  return detail::map<T, T>(detail::Function::where, mask, a, b);
}

}  // namespace lazysparse
