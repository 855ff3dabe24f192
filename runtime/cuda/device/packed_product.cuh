// A slice of a packed matrix times a vector. Every lane of the warp must take part.
#pragma once

#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/device/slice_format.hpp"

namespace lazysparse::detail::cuda {

/// How a lane reads the indices of a padded slice. The column is negative where it has no entry.
struct DiagonalIndices {
  using Stored = unsigned long long;
  static constexpr Stored no_entry = 0;

  __device__ Stored load(int k) const { return items[k]; }
  __device__ void advance(int columns) { items += columns; }
  __device__ int column(Stored stored) const {
    Diagonal diagonal;
    memcpy(&diagonal, &stored, sizeof(Diagonal));
    return (diagonal.lanes >> row % warp_lanes & 1) != 0 ? static_cast<int>(row) + diagonal.offset
                                                         : -1;
  }

  const Stored* items;
  unsigned row;
};

template <class Distance>
struct DistanceIndices {
  using Stored = unsigned;
  static constexpr Stored no_entry = static_cast<Distance>(-1);

  __device__ Stored load(int k) const { return __ldcs(items + k * warp_lanes); }
  __device__ void advance(int columns) { items += columns * warp_lanes; }
  __device__ int column(Stored stored) const {
    return stored == no_entry ? -1 : static_cast<int>(stored);
  }

  const Distance* items;
};

/// Padding reads nothing of x, since its zero would turn an infinity there into NaN.
template <int InFlight, class T, class Indices>
__device__ __forceinline__ T padded_sum(int width, const T* values, const T* x, Indices indices) {
  T total{};
#pragma unroll 1
  for (; width > 0; width -= InFlight) {
    typename Indices::Stored stored[InFlight];
    T left[InFlight];
    T right[InFlight];
#pragma unroll
    for (int k = 0; k < InFlight; ++k) {
      stored[k] = k < width ? indices.load(k) : Indices::no_entry;
      left[k] = k < width ? load_streaming(values + k * warp_lanes) : T{};
    }
    // Without these barriers the assembler saves registers by waiting for one load at a time.
    __syncwarp();
#pragma unroll
    for (int k = 0; k < InFlight; ++k) {
      const int column = indices.column(stored[k]);
      right[k] = column >= 0 ? x[column] : T{};
    }
    __syncwarp();
#pragma unroll
    for (int k = 0; k < InFlight; ++k) total = multiply_add(left[k], right[k], total);
    values += InFlight * warp_lanes;
    indices.advance(InFlight);
  }
  return total;
}

/// Finds a lane's entries in a jagged slice, where each column holds only the rows that reach it.
struct JaggedWalk {
  /// The place of the lane's entry in the next column, if it has one there.
  __device__ __forceinline__ int next(bool has_entry) {
    const unsigned lanes = __ballot_sync(whole_warp, has_entry);
    const int place = start + __popc(lanes & ((1U << threadIdx.x % warp_lanes) - 1));
    start += __popc(lanes);
    return place;
  }

  int start = 0;
};

template <int InFlight, class Distance, class T>
__device__ __forceinline__ T jagged_sum(int width, const T* values, const T* x,
                                        const void* indices) {
  const auto* lengths = static_cast<const unsigned short*>(indices);
  const auto* distances = reinterpret_cast<const Distance*>(lengths + warp_lanes);
  int length = __ldcs(lengths + threadIdx.x % warp_lanes);
  JaggedWalk walk;
  T total{};
#pragma unroll 1
  for (; width > 0; width -= InFlight, length -= InFlight) {
    unsigned stored[InFlight];
    T left[InFlight];
    T right[InFlight];
#pragma unroll
    for (int k = 0; k < InFlight; ++k) {
      const int place = walk.next(k < length);
      stored[k] = k < length ? __ldcs(distances + place) : 0;
      left[k] = k < length ? load_streaming(values + place) : T{};
    }
    __syncwarp();
#pragma unroll
    for (int k = 0; k < InFlight; ++k) right[k] = k < length ? x[stored[k]] : T{};
    __syncwarp();
#pragma unroll
    for (int k = 0; k < InFlight; ++k) total = multiply_add(left[k], right[k], total);
  }
  return total;
}

__device__ __forceinline__ Slice load_slice(const RowOperand& layout, const RowCursor& cursor) {
  const int4 bits =
      static_cast<const int4*>(layout.data)[static_cast<unsigned>(cursor.row()) / warp_lanes];
  Slice slice;
  memcpy(&slice, &bits, sizeof(Slice));
  return slice;
}

/// By default it loads as many columns at a time as 64 registers hold.
template <class T, int InFlight = sizeof(T) <= sizeof(double) ? 8 : 4>
__device__ __forceinline__ T packed_product(const Slice& slice, const RowOperand& layout,
                                            const RowOperand& packed, const RowOperand& vector,
                                            const RowCursor& cursor) {
  const auto row = static_cast<unsigned>(cursor.row());
  const int lane = threadIdx.x % warp_lanes;
  const T* x = static_cast<const T*>(vector.data);
  const T* values =
      static_cast<const T*>(packed.data) + 1LL * slice.values_start * slice_value_unit;
  const void* indices =
      static_cast<const char*>(layout.offsets) + 1LL * slice.indices_start * slice_index_unit_bytes;

  if (slice.form == SliceForm::diagonals) {
    return padded_sum<InFlight>(
        slice.width, values + lane, x,
        DiagonalIndices{static_cast<const unsigned long long*>(indices), row});
  }
  if (slice.form == SliceForm::narrow) {
    return padded_sum<InFlight>(
        slice.width, values + lane, x + slice.first_column,
        DistanceIndices<unsigned short>{static_cast<const unsigned short*>(indices) + lane});
  }
  const auto* words = static_cast<const unsigned*>(indices);
  if (slice.form == SliceForm::wide) {
    return padded_sum<InFlight>(slice.width, values + lane, x + slice.first_column,
                                DistanceIndices<unsigned>{words + lane});
  }
  if (slice.form == SliceForm::jagged_narrow) {
    return jagged_sum<InFlight, unsigned short>(slice.width, values, x + slice.first_column,
                                                indices);
  }
  if (slice.form == SliceForm::jagged_wide) {
    return jagged_sum<InFlight, unsigned>(slice.width, values, x + slice.first_column, indices);
  }
  __builtin_assume(values != nullptr && x != nullptr);
  return RowEntries<T>{{words + warp_lanes + 1, false}, values, x}.row_sum(words[lane],
                                                                           words[lane + 1]);
}

}  // namespace lazysparse::detail::cuda
