// A thread's sums for some columns of a row of a sparse matrix times a dense one that lies by rows.
#pragma once

#include <cstdint>

#include "runtime/cuda/device/row_products.cuh"

namespace lazysparse::detail::cuda {

/// The entries, cut into pieces of equal length. A row that is longer than a piece holds the first
/// or the last entry of each piece that it touches, so a piece has two lines of sums.
template <class T>
struct Pieces {
  __device__ T* line(std::int64_t piece, bool starts_inside, std::int64_t columns) const {
    return sums + (2 * piece + starts_inside) * columns;
  }

  T* sums;
  std::int64_t length;
};

/// The share of a warp's lane in `Lanes * Depth` neighbouring columns of the product. With fewer
/// `Lanes` than a warp has, its teams take the entries in turn. One load fetches a `Group` of
/// columns, which must divide their number.
template <class T, int Lanes, int Depth, int Group = 1>
struct Panel {
  static constexpr int lanes = Lanes;
  static constexpr int depth = Depth;
  static constexpr int width = Lanes * Depth;
  static constexpr int teams = warp_lanes / Lanes;

  struct alignas(Group > 1 ? Group * sizeof(T) : alignof(T)) Neighbours {
    T items[Group];
  };
  struct Items {
    __device__ T operator[](int j) const { return groups[j / Group].items[j % Group]; }

    Neighbours groups[Depth / Group];
  };

  /// Lanes past the last column repeat the last group.
  __device__ Items load(const T* row) const {
    Items own;
#pragma unroll
    for (int g = 0; g < Depth / Group; ++g) {
      own.groups[g] =
          *reinterpret_cast<const Neighbours*>(row + min(left + place(g * Group), columns - Group));
    }
    return own;
  }
  __device__ static int place(int j) {
    return (j / Group * Lanes + threadIdx.x % Lanes) * Group + j % Group;
  }
  __device__ static int team() { return threadIdx.x % warp_lanes / Lanes; }

  template <class Indices, class Index>
  __device__ void add_few_entries(const Indices& indices, const T* __restrict__ values,
                                  const T* __restrict__ x, Index begin, Index end, int stride) {
#pragma unroll 4
    for (Index k = 0; k < end - begin; k += stride) {
      const Items items = load(x + indices[begin + k] * columns);
#pragma unroll
      for (int j = 0; j < Depth; ++j) sums[j] = sums[j] + values[begin + k] * items[j];
    }
  }

  /// The warp loads 32 entries at once, and then several rows of x before it uses the first.
  template <class Indices, class Index>
  __device__ void add_entries(const Indices& indices, const T* __restrict__ values,
                              const T* __restrict__ x, Index begin, Index end) {
    const int lane = threadIdx.x % warp_lanes;
#pragma unroll 1
    for (Index rest = end - begin; rest > 0; rest -= warp_lanes) {
      const Index index = lane < rest ? indices[end - rest + lane] : 0;
      const T value = lane < rest ? values[end - rest + lane] : T{};
#pragma unroll 1
      for (int first = 0; first < min(rest, Index{warp_lanes});
           first += entries_in_flight * teams) {
        Items items[entries_in_flight];
#pragma unroll
        for (int k = 0; k < entries_in_flight; ++k) {
          const int entry = first + k * teams + team();
          const T* const row = x + from_lane(index, entry) * columns;
          items[k] = entry < rest ? load(row) : Items{};
        }
        __syncwarp();  // or the assembler waits for one load at a time
#pragma unroll
        for (int k = 0; k < entries_in_flight; ++k) {
          const T factor = from_lane(value, first + k * teams + team());
#pragma unroll
          for (int j = 0; j < Depth; ++j) sums[j] = multiply_add(factor, items[k][j], sums[j]);
        }
      }
    }
  }

  __device__ void add_pieces(const Pieces<T>& pieces, std::int64_t begin, std::int64_t end) {
    const std::int64_t last = (end - 1) / pieces.length;
#pragma unroll 4
    for (std::int64_t piece = begin / pieces.length + team(); piece <= last; piece += teams) {
      const Items line = load(pieces.line(piece, begin > piece * pieces.length, columns));
#pragma unroll
      for (int j = 0; j < Depth; ++j) sums[j] = sums[j] + line[j];
    }
  }

  /// Called by the whole warp.
  __device__ T total(int j) const { return sum_over_lanes(sums[j], warp_lanes, Lanes); }

  std::int64_t left;
  std::int64_t columns;
  T sums[Depth] = {};
};

}  // namespace lazysparse::detail::cuda
