// A sparse row times a vector, for the 32 rows of a warp. Every lane must call these.
#pragma once

#include "runtime/cuda/device/row_access.cuh"
#include "runtime/cuda/device/slice_format.hpp"
#include "runtime/kernels/complex_math.hpp"

namespace lazysparse::detail::cuda {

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

template <class T>
__device__ __forceinline__ T sum_over_warp(T x) {
  if constexpr (math::is_complex<T>) {
    return {sum_over_warp(x.re), sum_over_warp(x.im)};
  } else {
    for (int step = warp_lanes / 2; step > 0; step /= 2) x += __shfl_xor_sync(whole_warp, x, step);
    return x;
  }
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

  /// A lane sums its own row if that is short. The whole warp sums each long one.
  template <class Position>
  __device__ __forceinline__ T row_sum(Position begin, Position end) const {
    const int lane = threadIdx.x % warp_lanes;
    const bool is_long = end - begin > warp_lanes;
    T total = sum(begin, is_long ? begin : end, 1);
    for (unsigned rest = __ballot_sync(whole_warp, is_long); rest != 0; rest &= rest - 1) {
      const int owner = __ffs(rest) - 1;
      const T shared = sum_over_warp(sum(__shfl_sync(whole_warp, begin, owner) + lane,
                                         __shfl_sync(whole_warp, end, owner), warp_lanes));
      if (lane == owner) total = shared;
    }
    return total;
  }
};

template <class T>
__device__ __forceinline__ T product(const RowOperand& pattern, const void* values, const void* x,
                                     const RowCursor& cursor) {
  const long long begin = cursor.has_row() ? offsets_of(pattern)[cursor.row()] : 0;
  const long long end = cursor.has_row() ? offsets_of(pattern)[cursor.row() + 1] : 0;
  if (values == nullptr && x == nullptr) return T{static_cast<math::RealOf<T>>(end - begin)};
  return RowEntries<T>{columns_of(pattern), static_cast<const T*>(values), static_cast<const T*>(x)}
      .row_sum(begin, end);
}

/// `column_at(k)` is negative where the lane has no entry. Then x is not read, since the zero
/// stored there would turn an infinity into NaN.
template <class T, class ColumnAt>
__device__ __forceinline__ T padded_sum(int width, const T* values, const T* x,
                                        ColumnAt column_at) {
  T total{};
#pragma unroll 1
  for (int first = 0; first < width; first += entries_in_flight) {
    int columns[entries_in_flight];
    T left[entries_in_flight];
    T right[entries_in_flight];
#pragma unroll
    for (int k = 0; k < entries_in_flight; ++k) {
      const bool is_stored = first + k < width;
      left[k] = is_stored ? load_streaming(values + (first + k) * warp_lanes) : T{};
      // Reading the last column again, rather than branching, lets all loads start together.
      const int column = column_at(min(first + k, width - 1));
      columns[k] = is_stored ? column : -1;
    }
#pragma unroll
    for (int k = 0; k < entries_in_flight; ++k) right[k] = columns[k] >= 0 ? x[columns[k]] : T{};
#pragma unroll
    for (int k = 0; k < entries_in_flight; ++k) total = multiply_add(left[k], right[k], total);
  }
  return total;
}

template <class T>
__device__ __forceinline__ T packed_product(const RowOperand& layout, const RowOperand& packed,
                                            const RowOperand& vector, const RowCursor& cursor) {
  const int row = static_cast<int>(cursor.row());
  const int lane = threadIdx.x % warp_lanes;
  const int4 header =
      static_cast<const int4*>(layout.data)[static_cast<unsigned>(row) / warp_lanes];
  Slice slice;
  memcpy(&slice, &header, sizeof(Slice));
  const T* x = static_cast<const T*>(vector.data);
  const T* values =
      static_cast<const T*>(packed.data) + 1LL * slice.values_start * slice_value_unit;
  const void* indices =
      static_cast<const char*>(layout.offsets) + 1LL * slice.indices_start * slice_index_unit_bytes;

  if (slice.form == SliceForm::diagonals) {
    return padded_sum(slice.width, values + lane, x, [&](int k) {
      const Diagonal diagonal = static_cast<const Diagonal*>(indices)[k];
      return (diagonal.lanes >> lane & 1) != 0 ? row + diagonal.offset : -1;
    });
  }
  if (slice.form == SliceForm::narrow) {
    return padded_sum(slice.width, values + lane, x + slice.first_column, [&](int k) {
      const int distance =
          __ldcs(static_cast<const unsigned short*>(indices) + k * warp_lanes + lane);
      return distance == 0xffff ? -1 : distance;
    });
  }
  const int* words = static_cast<const int*>(indices);
  if (slice.form == SliceForm::wide) {
    return padded_sum(slice.width, values + lane, x + slice.first_column,
                      [&](int k) { return __ldcs(words + k * warp_lanes + lane); });
  }
  __builtin_assume(values != nullptr && x != nullptr);
  return RowEntries<T>{{words + warp_lanes + 1, false}, values, x}.row_sum(
      static_cast<unsigned>(words[lane]), static_cast<unsigned>(words[lane + 1]));
}

}  // namespace lazysparse::detail::cuda
