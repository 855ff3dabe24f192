#include "compiler/routine_limits.hpp"
#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/dense_panels.hpp"
#include "runtime/cuda/values/panel.cuh"

namespace lazysparse::detail::cuda {
namespace {

constexpr int panel_threads = 256;
/// Fewer warps wait for the one with the longest row.
constexpr int uneven_panel_threads = 128;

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
        panel.add_few_entries(pattern.columns, values, x, begin + Panel::team(), end, Panel::teams);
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

/// A team takes a row, which spares short rows the sums across teams.
template <class Panel, class T>
__global__ void __launch_bounds__(panel_threads)
    multiply_by_teams(T* y, std::int64_t columns, PatternView<NarrowIndices> pattern,
                      const T* values, const T* x) {
  for (Team team = Team::of(Panel::lanes); team.item < pattern.rows; team.advance()) {
    for (std::int64_t left = 0; left < columns; left += Panel::width) {
      Panel panel{left, columns};
      panel.add_few_entries(pattern.columns, values, x, pattern.offsets[team.item],
                            pattern.offsets[team.item + 1], 1);
#pragma unroll
      for (int j = 0; j < Panel::depth; ++j) {
        const std::int64_t column = left + Panel::place(j);
        if (column < columns) y[column * pattern.rows + team.item] = panel.sums[j];
      }
    }
  }
}

template <class Panel, class T>
void launch_teams(Gpu& gpu, ArrayRef y, ArrayRef /*piece_sums*/, SparseRef matrix, ArrayRef x,
                  std::int64_t columns) {
  launch(gpu, multiply_by_teams<Panel, T>, covering_grid(matrix.pattern.rows * Panel::lanes),
         static_cast<T*>(y.data), columns, PatternView<NarrowIndices>::of(matrix.pattern),
         static_cast<const T*>(matrix.values.data), static_cast<const T*>(x.data));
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

using Launcher = void (*)(Gpu&, ArrayRef, ArrayRef, SparseRef, ArrayRef, std::int64_t);

/// Chosen by timing. One load may fetch up to `group` neighbouring columns, a power of two.
template <class T>
Launcher launcher_for(std::int64_t columns, bool is_uneven, bool is_wide, std::int64_t group) {
  using Plain = Panel<T, warp_lanes, sizeof(T) <= sizeof(double) ? 2 : 1>;
  using Narrow = Panel<T, 8, 1>;
  if (is_wide) return launch_panels<Plain, true, T, AnyIndices>;
  if (is_uneven && columns <= 2 * Narrow::width)
    return launch_panels<Narrow, true, T, NarrowIndices>;
  const bool by_teams = !is_uneven && columns < warp_lanes;
  if constexpr (!math::is_complex<T>) {
    constexpr int full = sizeof(uint4) / sizeof(T);
    if (by_teams && group >= 2) return launch_teams<Panel<T, 4, 2, 2>, T>;
    if (!by_teams && group >= full) {
      return is_uneven ? launch_panels<Panel<T, 32 / full, 2 * full, full>, true, T, NarrowIndices>
                       : launch_panels<Panel<T, 64 / full, full, full>, false, T, NarrowIndices>;
    }
  }
  if (by_teams) return launch_teams<Narrow, T>;
  return is_uneven ? launch_panels<Plain, true, T, NarrowIndices>
                   : launch_panels<Plain, false, T, NarrowIndices>;
}

}  // namespace

void multiply_rows_of_dense(Gpu& gpu, ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                            std::int64_t columns) {
  if (y.size == 0) return;
  const bool is_uneven = piece_sums.size > 0;
  const auto is_aligned = [](ArrayRef array) {
    return reinterpret_cast<std::uintptr_t>(array.data) % sizeof(uint4) == 0;
  };
  const std::int64_t group =
      is_aligned(x) && (!is_uneven || is_aligned(piece_sums)) ? columns & -columns : 1;
  with_field(y.element, [&]<class T>(T) {
    launcher_for<T>(columns, is_uneven, matrix.pattern.is_wide(), group)(gpu, y, piece_sums, matrix,
                                                                         x, columns);
  });
}

}  // namespace lazysparse::detail::cuda
