#include "compiler/routine_limits.hpp"
#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/values/balanced_product.hpp"
#include "runtime/kernels/sorted_search.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int block_warps = 4;

/// A tile is what a warp loads at once. With more, it would run short of registers.
template <class T>
constexpr int entries_a_lane = sizeof(T) > 8 ? 4 : 8;
template <class T>
constexpr int tile_length = warp_lanes* entries_a_lane<T>;

/// Rows lie one after the other on a path, each with its entries and one more place for its end.
/// A run is this much of the path, except that it does not start within a short row. Longer runs
/// are slower on wide bands, where neighbouring warps then share less of x.
constexpr int run_length = 256;

/// Where each row starts on the path.
template <class Index>
struct PathPlaces {
  __device__ std::int64_t operator[](std::int64_t row) const { return offsets[row] + row; }

  const Index* offsets;
};

template <class Index>
struct alignas(2 * sizeof(Index)) RunStart {
  Index row;
  Index entry;
};

template <class Index>
__global__ void find_starts(RunStart<Index>* starts, std::int64_t runs, const Index* offsets,
                            std::int64_t rows, bool may_cut) {
  const PathPlaces<Index> places{offsets};
  for (auto run = thread_number(); run <= runs; run += thread_count()) {
    const std::int64_t place = min(run * run_length, places[rows]);
    const std::int64_t row = first_at_least(places, std::int64_t{1}, rows + 1, place + 1) - 1;
    const bool is_cut =
        may_cut && row < rows && offsets[row + 1] - offsets[row] > longest_uncut_row;
    starts[run] = {static_cast<Index>(row),
                   is_cut ? static_cast<Index>(place - row) : offsets[row]};
  }
}

template <class T, class Index>
struct BalancedProduct {
  T* y;
  T* carries;
  const T* values;
  const T* x;
  const Index* offsets;
  const Index* columns;
  const RunStart<Index>* starts;
  std::int64_t runs;
};

/// A tile's terms in shared memory, with gaps that keep rows of equal length on different banks.
template <class T>
struct Terms {
  static constexpr int between_gaps = 16;
  static constexpr int room = tile_length<T> + tile_length<T> / between_gaps;

  __device__ T& operator[](unsigned k) const { return items[k + k / between_gaps]; }

  T* items;
};

/// Sums the items in [begin, end), which are the same for each group of `lanes`, and gives the sum
/// to the group's first lane. The whole warp helps with each long range.
template <class T, class Items, class Position>
__device__ __forceinline__ T sum_ranges(Items items, Position begin, Position end, int lanes) {
  constexpr int most_for_a_lane = 32;
  const int lane = threadIdx.x % warp_lanes;
  const int member = lane & (lanes - 1);
  const bool is_long = end - begin > most_for_a_lane * lanes;
  T sum{};
  if (!is_long) {
    for (Position k = begin + member; k < end; k += lanes) sum = sum + items[k];
  }
  sum = sum_over_lanes(sum, lanes);
  for (unsigned rest = __ballot_sync(whole_warp, is_long && member == 0); rest != 0;
       rest &= rest - 1) {
    const int owner = __ffs(rest) - 1;
    const Position owners_end = from_lane(end, owner);
    T of_warp{};
#pragma unroll 8
    for (Position k = from_lane(begin, owner) + lane; k < owners_end; k += warp_lanes) {
      of_warp = of_warp + items[k];
    }
    of_warp = sum_over_lanes(of_warp, warp_lanes);
    if (lane == owner) sum = of_warp;
  }
  return sum;
}

/// A warp on its way through a run.
template <class T, class Index>
class Run {
 public:
  __device__ Run(const BalancedProduct<T, Index>& product, std::int64_t number, Terms<T> terms)
      : product_(product),
        terms_(terms),
        next_(product.starts[number]),
        end_(product.starts[number + 1]) {}

  /// Stores the rows that end in the run, and returns its part of the next one.
  __device__ __forceinline__ T sum() {
    do {
      const auto count = static_cast<int>(min(end_.entry - next_.entry, Index{tile_length<T>}));
      const Index row_end = load_tile(count);
      __syncwarp();
      sum_tile(count, row_end);
      __syncwarp();
      next_.entry += count;
    } while (next_.entry < end_.entry);
    return open_;
  }

 private:
  /// Counted from the start of the tile.
  __device__ __forceinline__ Index end_of(Index row) const {
    return row < end_.row ? __ldg(product_.offsets + row + 1) - next_.entry : tile_length<T> + 1;
  }

  /// Returns the end of the lane's row, whose load overlaps the others.
  __device__ __forceinline__ Index load_tile(int count) const {
    constexpr int own = entries_a_lane<T>;
    const Index first = next_.entry + lane_;
    Index columns[own];
    T values[own];
    T right[own];
#pragma unroll
    for (int k = 0; k < own; ++k) {
      const bool exists = lane_ + k * warp_lanes < count;
      columns[k] = exists ? load_streaming(product_.columns + first + k * warp_lanes) : -1;
      values[k] = exists ? load_streaming(product_.values + first + k * warp_lanes) : T{};
    }
    const Index row_end = end_of(next_.row + lane_);
#pragma unroll
    for (int k = 0; k < own; ++k) right[k] = columns[k] >= 0 ? product_.x[columns[k]] : T{};
#pragma unroll
    for (int k = 0; k < own; ++k) terms_[lane_ + k * warp_lanes] = values[k] * right[k];
    return row_end;
  }

  /// Takes 32 rows at a time. Where fewer are left, each gets several lanes.
  __device__ __forceinline__ void sum_tile(int count, Index row_end) {
    for (int summed = 0;;) {
      const int finished = __popc(__ballot_sync(whole_warp, row_end <= count));
      const auto lanes_end = static_cast<int>(min(row_end, Index{count}));
      if (finished == warp_lanes) row_end = end_of(next_.row + warp_lanes + lane_);

      // The most lanes that leave a team for the unfinished row too.
      const int shift = max(__clz(finished) - __clz(warp_lanes - 1), 0);
      const int team = lane_ >> shift;
      const int earlier_end = from_lane(lanes_end, team - 1);
      T sum = sum_ranges<T>(terms_, team == 0 ? summed : earlier_end, from_lane(lanes_end, team),
                            1 << shift);
      if (lane_ == 0) sum = open_ + sum;
      if (lane_ == team << shift && team < finished) product_.y[next_.row + team] = sum;
      next_.row += finished;
      if (finished < warp_lanes) {
        open_ = from_lane(sum, finished << shift);
        return;
      }
      open_ = T{};
      summed = from_lane(lanes_end, warp_lanes - 1);
    }
  }

  const BalancedProduct<T, Index>& product_;
  const Terms<T> terms_;
  const int lane_ = threadIdx.x % warp_lanes;
  RunStart<Index> next_;
  const RunStart<Index> end_;
  /// What earlier tiles of the run gave to the next row.
  T open_{};
};

template <class T, class Index>
__global__ void __launch_bounds__(block_warps* warp_lanes, 8)
    sum_balanced_runs(const BalancedProduct<T, Index> product) {
  __shared__ T terms[block_warps][Terms<T>::room];
  const Team team = Team::of(warp_lanes);
  if (team.item >= product.runs) return;
  const T open = Run<T, Index>(product, team.item, {terms[threadIdx.x / warp_lanes]}).sum();
  if (team.lane == 0 && product.carries != nullptr) product.carries[team.item] = open;
}

/// A thread for each run. If that finishes a row which earlier ones began, it adds their sums.
template <class T, class Index>
__global__ void finish_cut_rows(const BalancedProduct<T, Index> product) {
  const std::int64_t run = thread_number();
  std::int64_t first = run;
  Index row = 0;
  if (run < product.runs) {
    const RunStart<Index> start = product.starts[run];
    row = start.row;
    if (product.starts[run + 1].row > row && start.entry > product.offsets[row]) {
      first = PathPlaces<Index>{product.offsets}[row] / run_length;
    }
  }
  const T sum = sum_ranges<T>(product.carries, first, run, 1);
  if (first < run) product.y[row] = sum + product.y[row];
}

/// Calls visit(T{}, Index{}).
template <class Visitor>
void with_types(Element element, const Pattern& pattern, const Visitor& visit) {
  with_field(element, [&](auto number) {
    return pattern.is_wide() ? visit(number, std::int64_t{}) : visit(number, int{});
  });
}

}  // namespace

std::shared_ptr<BalancedRuns> balance_runs(Resources on, const Pattern& pattern, Element element) {
  auto runs = std::make_shared<BalancedRuns>();
  if (pattern.rows == 0) return runs;
  const bool may_cut = may_cut_rows(pattern.summary);
  with_types(element, pattern, [&]<class T, class Index>(T, Index) {
    runs->count = divide_up(pattern.rows + pattern.entries, run_length);
    runs->starts = on.allocate<RunStart<Index>>(runs->count + 1);
    if (may_cut) runs->carries = on.allocate<T>(runs->count);
    launch(on.gpu, find_starts<Index>, covering_grid(runs->count + 1, 128),
           runs->starts.template data<RunStart<Index>>(), runs->count,
           pattern.offsets.data<const Index>(), pattern.rows, may_cut);
  });
  return runs;
}

void multiply_in_runs(Gpu& gpu, ArrayRef y, const BalancedRuns& runs, SparseRef matrix,
                      ArrayRef x) {
  if (runs.count == 0) return;
  const bool has_carries = runs.carries.bytes() > 0;
  with_types(y.element, matrix.pattern, [&]<class T, class Index>(T, Index) {
    const BalancedProduct<T, Index> product{
        .y = static_cast<T*>(y.data),
        .carries = has_carries ? runs.carries.data<T>() : nullptr,
        .values = static_cast<const T*>(matrix.values.data),
        .x = static_cast<const T*>(x.data),
        .offsets = matrix.pattern.offsets.data<const Index>(),
        .columns = matrix.pattern.columns.data<const Index>(),
        .starts = runs.starts.data<RunStart<Index>>(),
        .runs = runs.count};
    constexpr int threads = block_warps * warp_lanes;
    launch(gpu, sum_balanced_runs<T, Index>, {divide_up(runs.count, block_warps), threads},
           product);
    if (has_carries) {
      launch(gpu, finish_cut_rows<T, Index>, {divide_up(runs.count, threads), threads}, product);
    }
  });
}

}  // namespace lazysparse::detail::cuda
