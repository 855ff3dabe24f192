#include "compiler/routine_limits.hpp"
#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/dense_panels.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int panel_threads = 256;
/// Fewer warps wait for the one with the longest row.
constexpr int uneven_panel_threads = 128;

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
/// `Lanes` than a warp has, its teams take the entries in turn.
template <class T, int Lanes, int Depth>
struct Panel {
  static constexpr int depth = Depth;
  static constexpr int width = Lanes * Depth;
  static constexpr int teams = warp_lanes / Lanes;

  /// Lanes past the last column repeat it.
  __device__ std::int64_t column(int j) const { return min(left + place(j), columns - 1); }
  __device__ static int place(int j) { return j * Lanes + threadIdx.x % Lanes; }
  __device__ static int team() { return threadIdx.x % warp_lanes / Lanes; }

  template <class Indices, class Index>
  __device__ void add_few_entries(const Indices& indices, const T* __restrict__ values,
                                  const T* __restrict__ x, Index begin, Index end) {
    const T* own[Depth];
#pragma unroll
    for (int j = 0; j < Depth; ++j) own[j] = x + column(j);
#pragma unroll 4
    for (Index k = team(); k < end - begin; k += teams) {
      const std::int64_t start = indices[begin + k] * columns;
#pragma unroll
      for (int j = 0; j < Depth; ++j) sums[j] = sums[j] + values[begin + k] * own[j][start];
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
        T items[entries_in_flight][Depth];
#pragma unroll
        for (int k = 0; k < entries_in_flight; ++k) {
          const int entry = first + k * teams + team();
          const T* const row = x + from_lane(index, entry) * columns;
#pragma unroll
          for (int j = 0; j < Depth; ++j) items[k][j] = entry < rest ? row[column(j)] : T{};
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
      const T* const line = pieces.line(piece, begin > piece * pieces.length, columns);
#pragma unroll
      for (int j = 0; j < Depth; ++j) sums[j] = sums[j] + line[column(j)];
    }
  }

  /// Called by the whole warp.
  __device__ T total(int j) const { return sum_over_lanes(sums[j], warp_lanes, Lanes); }

  std::int64_t left;
  std::int64_t columns;
  T sums[Depth] = {};
};

/// Called by a whole warp, which narrows the search by 32 at a time.
template <class Indices>
__device__ std::int64_t search_row(const PatternView<Indices>& pattern, std::int64_t entry) {
  std::int64_t first = 0;
  for (std::int64_t count = pattern.rows; count > 1;) {
    const std::int64_t stride = (count + warp_lanes - 1) / warp_lanes;
    const std::int64_t probe = threadIdx.x % warp_lanes * stride;
    const bool is_before = probe < count && pattern.offsets[first + probe] <= entry;
    const std::int64_t skipped = (__popc(__ballot_sync(whole_warp, is_before)) - 1) * stride;
    first += skipped;
    count = min(stride, count - skipped);
  }
  return first;
}

/// A warp takes one line of a piece, if a long row needs it.
template <class Panel, class T, class Indices>
__global__ void __launch_bounds__(panel_threads)
    sum_pieces(Pieces<T> pieces, std::int64_t lines, std::int64_t columns,
               PatternView<Indices> pattern, const T* values, const T* x) {
  using Index = typename Indices::Index;
  for (Team warp = Team::of(warp_lanes); warp.item < lines; warp.advance()) {
    const std::int64_t piece = warp.item / 2;
    const bool starts_inside = warp.item % 2 == 1;
    const std::int64_t first = piece * pieces.length;
    const std::int64_t past = min(first + pieces.length, pattern.entries);
    const std::int64_t row = search_row(pattern, starts_inside ? past - 1 : first);
    const std::int64_t begin = pattern.offsets[row];
    const std::int64_t end = pattern.offsets[row + 1];
    if (end - begin <= pieces.length || starts_inside != (begin > first)) continue;
    for (std::int64_t left = 0; left < columns; left += Panel::width) {
      Panel panel{left, columns};
      panel.add_entries(pattern.columns, values, x, static_cast<Index>(max(begin, first)),
                        static_cast<Index>(min(end, past)));
#pragma unroll
      for (int j = 0; j < Panel::depth; ++j) {
        const T total = panel.total(j);
        if (Panel::team() == 0 && left + Panel::place(j) < columns)
          pieces.line(piece, starts_inside, columns)[left + Panel::place(j)] = total;
      }
    }
  }
}

/// A block takes 32 rows of a panel. A warp sums a row at a time, with its lanes along the rows of
/// x, and shared memory turns the sums into columns of y. Warps take uneven rows as they get free.
template <class Panel, bool IsUneven, class T, class Indices>
__global__ void __launch_bounds__(panel_threads)
    multiply_panels(T* y, Pieces<T> pieces, std::int64_t columns, PatternView<Indices> pattern,
                    const T* values, const T* x) {
  using Index = typename Indices::Index;
  constexpr int warps = (IsUneven ? uneven_panel_threads : panel_threads) / warp_lanes;
  __shared__ alignas(T) char memory[Panel::width * (warp_lanes + 1) * sizeof(T)];
  __shared__ int rows_taken;
  const auto tile = reinterpret_cast<T(*)[warp_lanes + 1]>(memory);
  const int lane = threadIdx.x % warp_lanes;
  const int warp = threadIdx.x / warp_lanes;
  const std::int64_t top = std::int64_t{blockIdx.x} * warp_lanes;
  const Index own_begin = pattern.offsets[min(top + lane, pattern.rows)];
  const Index own_end = pattern.offsets[min(top + lane + 1, pattern.rows)];
  for (std::int64_t left = std::int64_t{blockIdx.y} * Panel::width; left < columns;
       left += std::int64_t{gridDim.y} * Panel::width) {
    if (threadIdx.x == 0) rows_taken = warps;
    __syncthreads();
    for (int i = warp; i < warp_lanes;) {
      const Index begin = from_lane(own_begin, i);
      const Index end = from_lane(own_end, i);
      Panel panel{left, columns};
      if constexpr (!IsUneven) {
        panel.add_few_entries(pattern.columns, values, x, begin, end);
      } else if (end - begin > pieces.length) {
        panel.add_pieces(pieces, begin, end);
      } else {
        panel.add_entries(pattern.columns, values, x, begin, end);
      }
#pragma unroll
      for (int j = 0; j < Panel::depth; ++j) {
        const T total = panel.total(j);
        if (Panel::team() == 0) tile[Panel::place(j)][i] = total;
      }
      i = IsUneven ? from_lane(lane == 0 ? atomicAdd(&rows_taken, 1) : 0, 0) : i + warps;
    }
    __syncthreads();
    for (int j = warp; j < Panel::width && left + j < columns; j += warps) {
      if (top + lane < pattern.rows) y[(left + j) * pattern.rows + top + lane] = tile[j][lane];
    }
  }
}

template <class Panel, bool IsUneven, class T, class Indices>
void launch_panels(Gpu& gpu, ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                   std::int64_t columns) {
  const auto pattern = PatternView<Indices>::of(matrix.pattern);
  const auto* const values = static_cast<const T*>(matrix.values.data);
  const auto* const rows_of_x = static_cast<const T*>(x.data);
  Pieces<T> pieces{static_cast<T*>(piece_sums.data), pattern.entries};
  if constexpr (IsUneven) {
    const std::int64_t most_pieces = std::max<std::int64_t>(piece_sums.size / columns / 2, 1);
    pieces.length = std::max(longest_balanced_row, divide_up(pattern.entries, most_pieces));
    if (pieces.length < pattern.entries) {
      const std::int64_t lines = 2 * divide_up(pattern.entries, pieces.length);
      launch(gpu, sum_pieces<Panel, T, Indices>, covering_grid(lines * warp_lanes, 2 * warp_lanes),
             pieces, lines, columns, pattern, values, rows_of_x);
    }
  }
  const Grid grid{.blocks = divide_up(pattern.rows, warp_lanes),
                  .threads = IsUneven ? uneven_panel_threads : panel_threads,
                  .layers = std::min(divide_up(columns, Panel::width), most_grid_layers)};
  launch(gpu, multiply_panels<Panel, IsUneven, T, Indices>, grid, static_cast<T*>(y.data), pieces,
         columns, pattern, values, rows_of_x);
}

}  // namespace

void multiply_rows_of_dense(Gpu& gpu, ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                            std::int64_t columns) {
  if (y.size == 0) return;
  with_field(y.element, [&]<class T>(T) {
    using Narrow = Panel<T, 8, 1>;
    using Wide = Panel<T, warp_lanes, sizeof(T) <= sizeof(double) ? 2 : 1>;
    auto* run = launch_panels<Wide, true, T, NarrowIndices>;
    if (columns <= 2 * Narrow::width) run = launch_panels<Narrow, true, T, NarrowIndices>;
    if (piece_sums.size == 0) run = launch_panels<Wide, false, T, NarrowIndices>;
    if (matrix.pattern.is_wide()) run = launch_panels<Wide, true, T, AnyIndices>;
    run(gpu, y, piece_sums, matrix, x, columns);
  });
}

}  // namespace lazysparse::detail::cuda
