// Every Function on single numbers: `convert` for cast, `apply` for one or two arguments, `where`,
// and `draw` for the random ones.
#pragma once

#include "runtime/kernels/complex_math.hpp"
#include "runtime/kernels/random_stream.hpp"

namespace lazysparse::detail::math {

LAZYSPARSE_PORTABLE constexpr int argument_count(Function function) {
  if (function < Function::add) return 1;
  return function < Function::where ? 2 : 3;
}

/// Whether the function exists for arguments of that type; for a random one, for that result.
/// Every type can be cast to every other.
LAZYSPARSE_PORTABLE constexpr bool is_defined(Function function, Element type) {
  const bool real = type == Element::f32 || type == Element::f64;
  const bool field = real || type == Element::c64 || type == Element::c128;
  switch (function) {
    case Function::cast: return true;
    case Function::equal:
    case Function::not_equal:
    case Function::where: return type != Element::i32;
    case Function::logical_not:
    case Function::logical_and:
    case Function::logical_or: return type == Element::boolean;
    case Function::negate:
    case Function::abs:
    case Function::sign:
    case Function::conj:
    case Function::real:
    case Function::add:
    case Function::subtract:
    case Function::multiply:
    case Function::divide: return field || type == Element::i64;
    case Function::remainder:
    case Function::min:
    case Function::max: return real || type == Element::i64;
    case Function::less:
    case Function::less_equal: return real || type == Element::i64 || type == Element::boolean;
    case Function::atan2: return real;
    default: return field;
  }
}

/// To a real type it drops an imaginary part. A real number becomes an integer by truncation, with
/// the nearest one where it is out of range, and 0 for NaN.
template <class To, class From>
LAZYSPARSE_PORTABLE To convert(From x) {
  if constexpr (element_of<To> == Element::boolean) {
    return !(x == From{});
  } else if constexpr (is_complex<To> && is_complex<From>) {
    return {static_cast<RealOf<To>>(x.re), static_cast<RealOf<To>>(x.im)};
  } else if constexpr (is_complex<To>) {
    return {static_cast<RealOf<To>>(x), 0};
  } else if constexpr (is_complex<From>) {
    return convert<To>(x.re);
  } else if constexpr (is_integer<To> && is_real<From>) {
    constexpr unsigned long long bound = 1ULL << (8 * sizeof(To) - 1);
    constexpr auto largest = static_cast<To>(bound - 1);
    if (fabs(x) < static_cast<From>(bound)) return static_cast<To>(x);
    if (is_nan(x)) return 0;
    return x > 0 ? largest : -largest - 1;
  } else {
    return static_cast<To>(x);
  }
}

template <Function F, class T>
LAZYSPARSE_PORTABLE T apply_to_integers(T a, T b) {
  const auto x = static_cast<unsigned long long>(a);
  const auto y = static_cast<unsigned long long>(b);
  if constexpr (F == Function::add) return static_cast<T>(x + y);
  if constexpr (F == Function::subtract) return static_cast<T>(x - y);
  if constexpr (F == Function::multiply) return static_cast<T>(x * y);
  // The smallest integer divided by -1 would trap.
  if constexpr (F == Function::divide) return b == 0 || b == -1 ? static_cast<T>(x * y) : a / b;
  if constexpr (F == Function::remainder) return b == 0 || b == -1 ? 0 : a % b;
}

// One line a function reads better than the formatter's chain of braces.
// clang-format off
template <Function F, class T>
LAZYSPARSE_PORTABLE auto apply(T a, T b) {
  static_assert(argument_count(F) == 2 && is_defined(F, element_of<T>));
  if constexpr (F == Function::equal) return a == b;
  else if constexpr (F == Function::not_equal) return !(a == b);
  else if constexpr (F == Function::less) return a < b;
  else if constexpr (F == Function::less_equal) return a <= b;
  else if constexpr (F == Function::logical_and) return a && b;
  else if constexpr (F == Function::logical_or) return a || b;
  else if constexpr (F == Function::min) return a < b || is_nan(a) ? a : b;
  else if constexpr (F == Function::max) return a > b || is_nan(a) ? a : b;
  else if constexpr (is_integer<T>) return apply_to_integers<F>(a, b);
  else if constexpr (F == Function::add) return a + b;
  else if constexpr (F == Function::subtract) return a - b;
  else if constexpr (F == Function::multiply) return a * b;
  else if constexpr (F == Function::divide) return a / b;
  else if constexpr (F == Function::remainder) return fmod(a, b);
  else if constexpr (F == Function::atan2) return atan2(a, b);
  else if constexpr (is_complex<T>) return complex_pow(a, b);
  else return pow(a, b);
}

template <Function F, class R>
LAZYSPARSE_PORTABLE auto apply_to_complex(Complex<R> z) {
  if constexpr (F == Function::negate) return -z;
  else if constexpr (F == Function::abs) return complex_abs(z);
  else if constexpr (F == Function::sign) return complex_sign(z);
  else if constexpr (F == Function::sqrt) return complex_sqrt(z);
  else if constexpr (F == Function::exp) return complex_exp(z);
  else if constexpr (F == Function::log) return complex_log(z);
  else if constexpr (F == Function::sin) return complex_sin(z);
  else if constexpr (F == Function::cos) return complex_cos(z);
  else if constexpr (F == Function::conj) return Complex<R>{z.re, -z.im};
  else if constexpr (F == Function::real) return z.re;
  else return z.im;
}

template <Function F, class T>
LAZYSPARSE_PORTABLE auto apply(T x) {
  static_assert(argument_count(F) == 1 && F != Function::cast && is_defined(F, element_of<T>));
  if constexpr (is_complex<T>) return apply_to_complex<F>(x);
  else if constexpr (F == Function::logical_not) return !x;
  else if constexpr (F == Function::conj || F == Function::real) return x;
  else if constexpr (F == Function::imag) return T{0};
  else if constexpr (F == Function::sign) return x > 0 ? T{1} : (x < 0 ? T{-1} : x);
  else if constexpr (is_integer<T>)
    return F == Function::negate || x < 0 ? apply<Function::subtract>(T{0}, x) : x;
  else if constexpr (F == Function::negate) return -x;
  else if constexpr (F == Function::abs) return fabs(x);
  else if constexpr (F == Function::sqrt) return sqrt(x);
  else if constexpr (F == Function::exp) return exp(x);
  else if constexpr (F == Function::log) return log(x);
  else if constexpr (F == Function::sin) return sin(x);
  else return cos(x);
}
// clang-format on

template <class T>
LAZYSPARSE_PORTABLE T where(bool mask, T a, T b) {
  return mask ? a : b;
}

}  // namespace lazysparse::detail::math
