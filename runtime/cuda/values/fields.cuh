// The four floating-point types, for prebuilt kernels.
#pragma once

#include "runtime/cuda/launch.cuh"
#include "runtime/kernels/complex_math.hpp"

namespace lazysparse::detail::cuda {

/// Calls `action` with a zero of the element's type.
template <class Action>
void with_field(Element element, Action action) {
  switch (element) {
    case Element::f32: return action(float{});
    case Element::c64: return action(math::Complex<float>{});
    case Element::c128: return action(math::Complex<double>{});
    default: return action(double{});
  }
}

/// Called by a whole warp. Each lane gets the sum of its team, formed in a fixed order.
template <class T>
__device__ T sum_of_lanes(T value, int lanes) {
  if constexpr (math::is_complex<T>) {
    return {sum_of_lanes(value.re, lanes), sum_of_lanes(value.im, lanes)};
  } else {
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(whole_warp, value, distance);
    }
    return value;
  }
}

}  // namespace lazysparse::detail::cuda
