// Complex arithmetic, written out so that every back end computes the same formulas.
#pragma once

#include "runtime/kernels/numbers.hpp"

namespace lazysparse::detail::math {

template <class R>
LAZYSPARSE_PORTABLE Complex<R> operator-(Complex<R> a) {
  return {-a.re, -a.im};
}
template <class R>
LAZYSPARSE_PORTABLE Complex<R> operator+(Complex<R> a, Complex<R> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class R>
LAZYSPARSE_PORTABLE Complex<R> operator-(Complex<R> a, Complex<R> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class R>
LAZYSPARSE_PORTABLE Complex<R> operator*(Complex<R> a, Complex<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <class R>
LAZYSPARSE_PORTABLE bool operator==(Complex<R> a, Complex<R> b) {
  return a.re == b.re && a.im == b.im;
}

/// Smith's method, which squares nothing. Operands near the largest number are halved first.
template <class R>
LAZYSPARSE_PORTABLE Complex<R> operator/(Complex<R> a, Complex<R> b) {
  if (b.im == 0) return {a.re / b.re, a.im / b.re};
  if (is_infinite(fabs(a.re) + fabs(a.im)) || is_infinite(fabs(b.re) + fabs(b.im))) {
    a = {a.re / 2, a.im / 2};
    b = {b.re / 2, b.im / 2};
  }
  if (fabs(b.re) < fabs(b.im)) {
    a = {a.im, -a.re};
    b = {b.im, -b.re};
  }
  const R ratio = b.im / b.re;
  const R divisor = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / divisor, (a.im - a.re * ratio) / divisor};
}

/// Unlike hypot, NaN wins over infinity.
template <class R>
LAZYSPARSE_PORTABLE R complex_abs(Complex<R> z) {
  return is_nan(z.re) || is_nan(z.im) ? z.re + z.im : hypot(z.re, z.im);
}

template <class R>
LAZYSPARSE_PORTABLE R largest_part(Complex<R> z) {
  return fabs(z.re) < fabs(z.im) ? fabs(z.im) : fabs(z.re);
}

template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_sign(Complex<R> z) {
  if (z == Complex<R>{}) return {};
  const R scale = largest_part(z);
  z = {z.re / scale, z.im / scale};
  const R length = sqrt(z.re * z.re + z.im * z.im);
  return {z.re / length, z.im / length};
}

template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_sqrt(Complex<R> z) {
  if (z == Complex<R>{}) return {0, z.im};
  if (is_infinite(z.im)) return {fabs(z.im), z.im};
  // Scaling by an even power of two keeps the sum below from overflow and underflow.
  const R root_of_scale = largest_part(z) > 1 ? R{0.5} : R{0x1p30};
  const R x = fabs(z.re) * root_of_scale * root_of_scale;
  const R y = z.im * root_of_scale * root_of_scale;
  const R large = sqrt((x + hypot(x, y)) / 2) / root_of_scale;
  const R small = fabs(z.im) / (2 * large);
  if (z.re >= 0) return {large, copysign(small, z.im)};
  return {small, copysign(large, z.im)};
}

template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_exp(Complex<R> z) {
  const R length = exp(z.re);
  if (z.im == 0) return {length, z.im};
  return {length * cos(z.im), length * sin(z.im)};
}

template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_log(Complex<R> z) {
  const R length = complex_abs(z);
  const R angle = atan2(z.im, z.re);
  if (is_infinite(length)) return {log(hypot(z.re / 2, z.im / 2)) + log(R{2}), angle};
  return {log(length), angle};
}

template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_sin(Complex<R> z) {
  return {sin(z.re) * cosh(z.im), cos(z.re) * sinh(z.im)};
}

template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_cos(Complex<R> z) {
  return {cos(z.re) * cosh(z.im), -sin(z.re) * sinh(z.im)};
}

/// As for real numbers, anything to the power 0 is 1, and 0 to a positive power is 0.
template <class R>
LAZYSPARSE_PORTABLE Complex<R> complex_pow(Complex<R> base, Complex<R> exponent) {
  if (exponent == Complex<R>{}) return {1, 0};
  if (base.im == 0 && base.re >= 0 && exponent.im == 0) return {pow(base.re, exponent.re), 0};
  if (base == Complex<R>{} && exponent.re > 0) return {};
  return complex_exp(exponent * complex_log(base));
}

}  // namespace lazysparse::detail::math
