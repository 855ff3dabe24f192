#pragma once

#include "runtime/kernels/complex_math.hpp"

namespace lazysparse::detail {

/// Near enough to the magnitude to choose a pivot by, and cheaper.
template <class T>
LAZYSPARSE_PORTABLE auto pivot_size(T x) {
  if constexpr (math::is_complex<T>) {
    return math::largest_part(x);
  } else {
    return math::fabs(x);
  }
}

}  // namespace lazysparse::detail
