// What the compiler needs to know about operands: their rank, their element type, how they mix.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <lazysparse/detail/term.hpp>
#include <type_traits>

namespace lazysparse {

template <class T>
class ScalarExpr;
template <class T>
class VectorExpr;
template <class T>
class DenseExpr;
template <class T>
class SparseExpr;
template <class T>
class Scalar;
template <class T>
class Vector;
template <class T>
class Dense;
template <class T>
class Sparse;

namespace detail {

template <class T>
inline constexpr bool is_complex =
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;
template <class T>
inline constexpr bool is_real = std::same_as<T, float> || std::same_as<T, double>;
template <class T>
inline constexpr bool is_field = is_real<T> || is_complex<T>;

template <class T>
using RealOf =
    std::conditional_t<std::same_as<T, std::complex<float>>, float,
                       std::conditional_t<std::same_as<T, std::complex<double>>, double, T>>;

template <class T>
constexpr Element element_of() {
  static_assert(is_field<T> || std::same_as<T, bool> || std::same_as<T, std::int64_t>,
                "lazysparse: elements are float, double or std::complex of one of them");
  if (std::same_as<T, float>) return Element::f32;
  if (std::same_as<T, double>) return Element::f64;
  if (std::same_as<T, std::complex<float>>) return Element::c64;
  if (std::same_as<T, std::complex<double>>) return Element::c128;
  return std::same_as<T, bool> ? Element::boolean : Element::i64;
}

template <Rank R, class Scalar, class Vector, class Dense, class Sparse>
using ByRank =
    std::conditional_t<R == Rank::scalar, Scalar,
                       std::conditional_t<R == Rank::vector, Vector,
                                          std::conditional_t<R == Rank::dense, Dense, Sparse>>>;
template <Rank R, class T>
using ExprOf = ByRank<R, ScalarExpr<T>, VectorExpr<T>, DenseExpr<T>, SparseExpr<T>>;
template <Rank R, class T>
using ValueOf = ByRank<R, Scalar<T>, Vector<T>, Dense<T>, Sparse<T>>;

// A namespace without functions, since a call with a value as its argument looks into it.
namespace bases {

/// The base of every expression and value. It has no move, so that none is ever empty.
template <Rank R, class T>
class Handle {
  static_assert(R == Rank::scalar || !std::same_as<T, std::int64_t>,
                "lazysparse: whole numbers go in Indices, or in scalars");

 public:
  using value_type = T;

  explicit Handle(untyped::Term term) : term_(std::move(term)) {}
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;
  ~Handle() = default;

  /// Where it lives or would run.
  [[nodiscard]] Context context() const { return untyped::context_of(term_); }
  [[nodiscard]] ValueOf<R, T> to(const Context& context) const {
    return ValueOf<R, T>(untyped::copy_to(term_, context));
  }

  friend const untyped::Term& term_of(const Handle& handle) { return handle.term_; }

 private:
  untyped::Term term_;
};

}  // namespace bases

template <Rank R, class T>
std::integral_constant<Rank, R> rank_tag(const bases::Handle<R, T>&);

template <class E>
concept Expression = requires(const E& e) {
  detail::rank_tag(e);
};

template <class N>
concept Number = std::is_arithmetic_v<N> || is_complex<N>;

template <class X>
concept Operand = Expression<X> || Number<X>;

template <class A, class B>
concept Operands = Operand<A> && Operand<B> &&(Expression<A> || Expression<B>);

template <class X>
struct OperandTraits {
  static constexpr Rank rank = Rank::scalar;
  using Item = X;
};
template <Expression X>
struct OperandTraits<X> {
  static constexpr Rank rank = decltype(detail::rank_tag(std::declval<const X&>()))::value;
  using Item = typename X::value_type;
};

template <class X>
inline constexpr Rank rank_of = OperandTraits<X>::rank;
template <class X>
using ElementOf = typename OperandTraits<X>::Item;
template <class X>
inline constexpr bool is_matrix = rank_of<X> == Rank::dense || rank_of<X> == Rank::sparse;
template <class X>
using ExprLike = ExprOf<rank_of<X>, ElementOf<X>>;
template <class X>
using ValueLike = ValueOf<rank_of<X>, ElementOf<X>>;

/// Whether operand X can take part in an operation on elements of type T.
template <class X, class T>
constexpr bool converts_to() {
  using From = ElementOf<X>;
  if (Number<X>) {
    if (std::same_as<T, bool> || std::same_as<From, bool>) return std::same_as<From, T>;
    if (std::same_as<T, std::int64_t>) return std::is_integral_v<From>;
    return is_complex<T> || !is_complex<From>;
  }
  const bool widens = std::same_as<From, RealOf<T>> || std::same_as<From, std::int64_t>;
  return std::same_as<From, T> || (rank_of<X> == Rank::scalar && is_field<T> && widens);
}

template <class A, class B>
constexpr auto common_element() {
  if constexpr (Expression<A> && converts_to<B, ElementOf<A>>()) {
    return ElementOf<A>{};
  } else if constexpr (Expression<B> && converts_to<A, ElementOf<B>>()) {
    return ElementOf<B>{};
  } else if constexpr (Number<A> && Number<B> && (is_complex<A> || is_complex<B>)) {
    return std::complex<double>{};
  } else {
    static_assert(converts_to<A, double>() && converts_to<B, double>(),
                  "lazysparse: the element types differ; convert one operand with cast<T>(...)");
    return double{};
  }
}
template <class A, class B>
using CommonElement = decltype(common_element<A, B>());

/// An operand as a term; a built-in number takes the element type T.
template <class T, Operand X>
untyped::Term as_term(const X& operand) {
  if constexpr (Expression<X>) {
    return term_of(operand);
  } else if constexpr (std::same_as<T, std::int64_t>) {
    return untyped::integer(static_cast<std::int64_t>(operand));
  } else if constexpr (is_complex<X>) {
    return untyped::number(element_of<T>(), std::complex<double>(operand));
  } else {
    return untyped::number(element_of<T>(), static_cast<double>(operand));
  }
}

}  // namespace detail
}  // namespace lazysparse
