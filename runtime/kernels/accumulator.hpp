// The running state of a reduction: a few doubles, which merge one by one.
#pragma once

#include "runtime/kernels/scalar_math.hpp"

namespace lazysparse::detail::math {

/// Integers are reduced in double too, so exactly up to 2^53.
LAZYSPARSE_PORTABLE constexpr bool is_defined(Reduction reduction, Element term) {
  if (reduction == Reduction::norm) return is_defined(Function::sqrt, term);
  return is_defined(reduction == Reduction::sum ? Function::add : Function::min, term);
}

/// A norm sums the squares of middling, large and small terms apart, the last two scaled (Blue,
/// 1978). The square of a float needs no such care in double.
LAZYSPARSE_PORTABLE constexpr int part_count(Reduction reduction, Element term) {
  if (reduction == Reduction::norm) return term == Element::f64 || term == Element::c128 ? 3 : 1;
  return term == Element::c64 || term == Element::c128 ? 2 : 1;
}

LAZYSPARSE_PORTABLE double empty_part(Reduction reduction) {
  if (reduction == Reduction::min) return infinity();
  return reduction == Reduction::max ? -infinity() : 0;
}

LAZYSPARSE_PORTABLE double merge_parts(Reduction reduction, double a, double b) {
  if (reduction == Reduction::min) return apply<Function::min>(a, b);
  return reduction == Reduction::max ? apply<Function::max>(a, b) : a + b;
}

template <Reduction R, class T>
struct Accumulator {
  static_assert(is_defined(R, element_of<T>));
  static constexpr Reduction reduction = R;
  static constexpr int count = part_count(R, element_of<T>);

  double parts[count];  // NOLINT(modernize-avoid-c-arrays): device code reads it

  LAZYSPARSE_PORTABLE Accumulator() {
    for (double& part : parts) part = empty_part(R);
  }

  LAZYSPARSE_PORTABLE void add(T term) {
    if constexpr (R == Reduction::norm && is_complex<T>) {
      add_square(term.re);
      add_square(term.im);
    } else if constexpr (R == Reduction::norm) {
      add_square(term);
    } else if constexpr (is_complex<T>) {
      parts[0] += term.re;
      parts[1] += term.im;
    } else {
      parts[0] = merge_parts(R, parts[0], static_cast<double>(term));
    }
  }

  LAZYSPARSE_PORTABLE void merge(const Accumulator& other) {
    for (int k = 0; k < count; ++k) parts[k] = merge_parts(R, parts[k], other.parts[k]);
  }

  /// A T, or for a norm its real type.
  [[nodiscard]] LAZYSPARSE_PORTABLE auto result() const {
    if constexpr (R == Reduction::norm) {
      return static_cast<RealOf<T>>(root());
    } else if constexpr (is_complex<T>) {
      return convert<T>(Complex<double>{parts[0], parts[1]});
    } else {
      return convert<T>(parts[0]);
    }
  }

 private:
  static constexpr double large = 0x1p450;
  static constexpr double small = 0x1p-450;
  static constexpr double grow = 0x1p600;
  static constexpr double shrink = 0x1p-600;

  /// Without branches, so that it vectorises. NaN counts as middling.
  LAZYSPARSE_PORTABLE void add_square(double x) {
    if constexpr (count == 1) {
      parts[0] += x * x;
    } else {
      const bool is_large = fabs(x) > large;
      const bool is_small = fabs(x) < small;
      const double middling = is_large || is_small ? 0 : x;
      const double shrunk = (is_large ? x : 0) * shrink;
      const double grown = (is_small ? x : 0) * grow;
      parts[0] += middling * middling;
      parts[1] += shrunk * shrunk;
      parts[2] += grown * grown;
    }
  }

  [[nodiscard]] LAZYSPARSE_PORTABLE double root() const {
    if constexpr (count == 1) {
      return sqrt(parts[0]);
    } else {
      if (parts[1] > 0) return sqrt(parts[1] + parts[0] * shrink * shrink) * grow;
      if (parts[0] == 0) return sqrt(parts[2]) * shrink;
      return sqrt(parts[0] + parts[2] * shrink * shrink);
    }
  }
};

}  // namespace lazysparse::detail::math
