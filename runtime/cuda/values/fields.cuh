// The four floating-point types, for prebuilt kernels.
#pragma once

#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/launch.cuh"

namespace lazysparse::detail::cuda {

/// Called by a whole warp. Each lane gets the sum of its team, formed in a fixed order. With a
/// `stride`, only lanes that far apart are added.
template <class T>
__device__ T sum_of_lanes(T value, int lanes, int stride = 1) {
  if constexpr (math::is_complex<T>) {
    return {sum_of_lanes(value.re, lanes, stride), sum_of_lanes(value.im, lanes, stride)};
  } else {
    for (int distance = lanes / 2; distance >= stride; distance /= 2) {
      value += __shfl_xor_sync(whole_warp, value, distance);
    }
    return value;
  }
}

}  // namespace lazysparse::detail::cuda
