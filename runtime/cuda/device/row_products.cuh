// A row in CSR form times a vector, for the 32 rows of a warp. Every lane must call these.
#pragma once

#include "runtime/cuda/device/row_access.cuh"
#include "runtime/kernels/complex_math.hpp"

namespace lazysparse::detail::cuda {

/// For what is read once: it is the first to leave the cache, so that the vectors stay.
template <class T>
__device__ __forceinline__ T load_streaming(const T* item) {
  if constexpr (!math::is_complex<T>) {
    return __ldcs(item);
  } else if constexpr (sizeof(T) == sizeof(float2)) {
    const float2 pair = __ldcs(reinterpret_cast<const float2*>(item));
    return {pair.x, pair.y};
  } else {
    const double2 pair = __ldcs(reinterpret_cast<const double2*>(item));
    return {pair.x, pair.y};
  }
}

/// The entries that a lane loads before it uses the first, to hide the latency of memory.
inline constexpr int entries_in_flight = 4;

template <class T>
__device__ __forceinline__ T multiply_add(T a, T b, T sum) {
  if constexpr (math::is_complex<T>) {
    return {fma(a.re, b.re, fma(-a.im, b.im, sum.re)), fma(a.re, b.im, fma(a.im, b.re, sum.im))};
  } else if constexpr (math::is_real<T>) {
    return fma(a, b, sum);
  } else {
    return a * b + sum;
  }
}

/// Over each group of `lanes` neighbours, a power of two, in a fixed order. With a `stride`, only
/// lanes that far apart are added.
template <class T>
__device__ __forceinline__ T sum_over_lanes(T x, int lanes, int stride = 1) {
  if constexpr (math::is_complex<T>) {
    return {sum_over_lanes(x.re, lanes, stride), sum_over_lanes(x.im, lanes, stride)};
  } else {
    for (int step = lanes / 2; step >= stride; step /= 2) x += __shfl_xor_sync(whole_warp, x, step);
    return x;
  }
}

template <class T>
__device__ __forceinline__ T from_lane(T x, int lane) {
  return __shfl_sync(whole_warp, x, lane);
}

template <class R>
__device__ __forceinline__ math::Complex<R> from_lane(math::Complex<R> z, int lane) {
  return {from_lane(z.re, lane), from_lane(z.im, lane)};
}

/// Entries in CSR order. One of `values` and `x` may be null, and then counts as ones.
template <class T>
struct RowEntries {
  IndexArray columns;
  const T* values;
  const T* x;

  template <class Position>
  __device__ __forceinline__ T sum(Position begin, Position end, int stride) const {
    T total{};
#pragma unroll 1
    for (Position first = begin; first < end; first += entries_in_flight * stride) {
      T left[entries_in_flight] = {};
      T right[entries_in_flight] = {};
#pragma unroll
      for (int k = 0; k < entries_in_flight; ++k) {
        const Position entry = first + k * stride;
        if (entry < end && values != nullptr) left[k] = values[entry];
        if (entry < end && x != nullptr) right[k] = x[columns[entry]];
      }
#pragma unroll
      for (int k = 0; k < entries_in_flight; ++k) {
        total = values != nullptr && x != nullptr ? multiply_add(left[k], right[k], total)
                                                  : total + (left[k] + right[k]);
      }
    }
    return total;
  }

  /// Short rows are summed by teams of lanes as wide as their mean length asks for, so that
  /// neighbours read neighbouring entries. The whole warp sums each long row.
  template <class Position>
  __device__ __forceinline__ T row_sum(Position begin, Position end) const {
    const int lane = threadIdx.x % warp_lanes;
    const bool is_long = end - begin > warp_lanes;
    const Position short_end = is_long ? begin : end;
    const int entries = sum_over_lanes(static_cast<int>(short_end - begin), warp_lanes);
    int shift = 0;
    while ((entries_in_flight * warp_lanes * 3 / 2 << shift) < entries) ++shift;
    const int lanes = 1 << shift;
    const int teams = warp_lanes >> shift;

    T total{};
#pragma unroll 1
    for (int first = 0; first < warp_lanes; first += teams) {
      const T of_team = team_sum(begin, short_end, first + (lane >> shift), lanes);
      const T own = from_lane(of_team, (lane & (teams - 1)) << shift);
      if ((lane & -teams) == first) total = own;
    }
    return with_long_rows(total, is_long, begin, end);
  }

  /// The same where only the first of each `lanes` has a row, and the others help it.
  template <class Position>
  __device__ __forceinline__ T shared_row_sum(Position begin, Position end, int lanes) const {
    const bool is_long = end - begin > 4 * entries_in_flight * lanes;
    const int owner = threadIdx.x % warp_lanes & -lanes;
    return with_long_rows(team_sum(begin, is_long ? begin : end, owner, lanes), is_long, begin,
                          end);
  }

  template <class Position>
  __device__ __forceinline__ T with_long_rows(T total, bool is_long, Position begin,
                                              Position end) const {
    const int lane = threadIdx.x % warp_lanes;
    for (unsigned rest = __ballot_sync(whole_warp, is_long); rest != 0; rest &= rest - 1) {
      const int owner = __ffs(rest) - 1;
      const T of_warp = team_sum(begin, end, owner, warp_lanes);
      if (lane == owner) total = of_warp;
    }
    return total;
  }

  /// The row of the lane `owner`, summed by a group of `lanes`.
  template <class Position>
  __device__ __forceinline__ T team_sum(Position begin, Position end, int owner, int lanes) const {
    const Position first = from_lane(begin, owner) + (threadIdx.x & (lanes - 1));
    return sum_over_lanes(sum(first, from_lane(end, owner), lanes), lanes);
  }
};

template <class T>
__device__ __forceinline__ T product(const RowOperand& pattern, const void* values, const void* x,
                                     const RowCursor& cursor) {
  const long long begin = cursor.has_row() ? offsets_of(pattern)[cursor.row()] : 0;
  const long long end = cursor.has_row() ? offsets_of(pattern)[cursor.row() + 1] : 0;
  if (values == nullptr && x == nullptr) return T{static_cast<math::RealOf<T>>(end - begin)};
  const RowEntries<T> entries{columns_of(pattern), static_cast<const T*>(values),
                              static_cast<const T*>(x)};
  return cursor.lanes() > 1 ? entries.shared_row_sum(begin, end, cursor.lanes())
                            : entries.row_sum(begin, end);
}

}  // namespace lazysparse::detail::cuda
