#include <limits>

#include "runtime/cuda/patterns/counted_rows.cuh"
#include "runtime/cuda/patterns/merge_rows.hpp"
#include "runtime/cuda/patterns/tally.cuh"

namespace lazysparse::detail::cuda {
namespace {

__global__ void measure_rows(ProductWork* total, PatternView<> left, PatternView<> right,
                             int lanes) {
  Tally products = 0, most_products = 0, longest_left = 0, fewest_entries = 0;
  for (Team team = Team::of(lanes); team.warp_is_below(left.rows); team.advance()) {
    Tally in_row = 0, longest_right = 0;
    if (team.item < left.rows) {
      const std::int64_t begin = left.offsets[team.item];
      const std::int64_t end = left.offsets[team.item + 1];
      longest_left = Largest::of(longest_left, end - begin);
#pragma unroll 4
      for (auto k = begin + team.lane; k < end; k += lanes) {
        const std::int64_t inner = left.columns[k];
        const Tally length = right.offsets[inner + 1] - right.offsets[inner];
        in_row += length;
        longest_right = Largest::of(longest_right, length);
      }
    }
    in_row = combine_lanes<Sum>(in_row, lanes);
    longest_right = combine_lanes<Largest>(longest_right, lanes);
    if (team.lane != 0) continue;
    products += in_row;
    most_products = Largest::of(most_products, in_row);
    fewest_entries += longest_right;
  }
  const auto as_tally = [](std::int64_t& field) { return reinterpret_cast<Tally*>(&field); };
  tally<Sum>(as_tally(total->products), products);
  tally<Largest>(as_tally(total->most_products_in_a_row), most_products);
  tally<Largest>(as_tally(total->longest_left_row), longest_left);
  tally<Sum>(as_tally(total->fewest_entries), fewest_entries);
}

template <class Index>
__device__ Index smallest_of_lanes(Index value, int lanes) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(Index) == 4) {
    if (lanes == warp_lanes) return __reduce_min_sync(whole_warp, value);
  }
#endif
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    value = min(value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
}

/// Where the merge stands in one row of `right`.
template <class Index>
struct Cursor {
  static constexpr Index exhausted = std::numeric_limits<Index>::max();

  template <class Indices>
  __device__ static Cursor on_row(const PatternView<Indices>& right, Index row) {
    return {right.offsets[row], right.offsets[row + 1]};
  }
  template <class Indices>
  __device__ Index column(const PatternView<Indices>& right) const {
    return at < end ? right.columns[at] : exhausted;
  }

  Index at;
  Index end;
};

/// A lane keeps its first cursor in registers, and any others in `spilled`.
template <class Indices, class Index = typename Indices::Index>
__global__ void merge_rows(RowsInTheMaking product, Cursor<Index>* spilled,
                           PatternView<Indices> left, PatternView<Indices> right, int lanes) {
  constexpr Index exhausted = Cursor<Index>::exhausted;
  for (Team team = Team::of(lanes); team.warp_is_below(left.rows); team.advance()) {
    const bool active = team.item < left.rows;
    const std::int64_t first = active ? std::int64_t{left.offsets[team.item]} + team.lane : 0;
    const std::int64_t end = active ? left.offsets[team.item + 1] : 0;
    Cursor<Index> mine{0, 0};
    if (first < end) mine = Cursor<Index>::on_row(right, left.columns[first]);
    for (auto k = first + lanes; k < end; k += lanes) {
      spilled[k] = Cursor<Index>::on_row(right, left.columns[k]);
    }

    std::int64_t place = active ? product.start_of(team.item) : 0;
    Index head = mine.column(right);
    Index last = -1;
    do {
      if (head == last && head != exhausted) {
        ++mine.at;
        head = mine.column(right);
      }
      Index next = head;
      for (auto k = first + lanes; k < end && last != exhausted; k += lanes) {
        Cursor<Index> other = spilled[k];
        if (other.column(right) == last) spilled[k].at = ++other.at;
        next = min(next, other.column(right));
      }
      last = smallest_of_lanes(next, lanes);
      if (last != exhausted) {
        if (team.lane == 0) product.set_column(place, last);
        ++place;
      }
    } while (__any_sync(whole_warp, last != exhausted));

    if (active && team.lane == 0) product.finish(team.item, place);
  }
}

/// The same with a thread for each row, where a team would mostly wait.
template <class Indices, class Index = typename Indices::Index>
__global__ void merge_short_rows(RowsInTheMaking product, PatternView<Indices> left,
                                 PatternView<Indices> right) {
  constexpr Index exhausted = Cursor<Index>::exhausted;
  for (auto row = thread_number(); row < left.rows; row += thread_count()) {
    const Index first = left.offsets[row];
    const Index length = left.offsets[row + 1] - first;
    Cursor<Index> cursors[most_cursors_a_thread] = {};
    Index heads[most_cursors_a_thread];
#pragma unroll
    for (int k = 0; k < most_cursors_a_thread; ++k) {
      if (k < length) cursors[k] = Cursor<Index>::on_row(right, left.columns[first + k]);
      heads[k] = cursors[k].column(right);
    }

    std::int64_t place = product.start_of(row);
    for (;; ++place) {
      Index next = exhausted;
#pragma unroll
      for (int k = 0; k < most_cursors_a_thread; ++k) next = min(next, heads[k]);
      if (next == exhausted) break;
      product.set_column(place, next);
#pragma unroll
      for (int k = 0; k < most_cursors_a_thread; ++k) {
        if (heads[k] != next) continue;
        ++cursors[k].at;
        heads[k] = cursors[k].column(right);
      }
    }
    product.finish(row, place);
  }
}

template <class Indices>
std::shared_ptr<Pattern> count_and_merge_tiny(Resources on, const PatternProduct& factors) {
  return count_and_write(on, factors, [&](RowsInTheMaking product) {
    launch(on.gpu, merge_short_rows<Indices>, covering_grid(factors.left.rows), product,
           PatternView<Indices>::of(factors.left), PatternView<Indices>::of(factors.right));
  });
}

template <class Indices>
std::shared_ptr<Pattern> count_and_merge(Resources on, const PatternProduct& factors,
                                         const ProductWork& work) {
  using Spilled = Cursor<typename Indices::Index>;
  const int lanes = lanes_for(static_cast<double>(work.longest_left_row));
  const Buffer spilled =
      on.allocate<Spilled>(work.longest_left_row > lanes ? factors.left.entries : 0);
  return count_and_write(on, factors, [&](RowsInTheMaking product) {
    launch(on.gpu, merge_rows<Indices>, covering_grid(factors.left.rows * lanes), product,
           spilled.data<Spilled>(), PatternView<Indices>::of(factors.left),
           PatternView<Indices>::of(factors.right), lanes);
  });
}

}  // namespace

ProductWork measure_product(Resources on, const Pattern& left, const Pattern& right) {
  if (left.entries == 0 || right.entries == 0) return {};
  const Buffer total = on.zeros<ProductWork>(1);
  // Few lanes suit most rows, but a long row must not be left to one.
  const double long_row_share = static_cast<double>(left.summary.longest_row) / 256;
  const int lanes = lanes_for(std::max(mean_row_length(left) / 4, long_row_share));
  launch(on.gpu, measure_rows, striding_grid(on.gpu, left.rows * lanes), total.data<ProductWork>(),
         PatternView<>::of(left), PatternView<>::of(right), lanes);
  return on.read(total.data<ProductWork>());
}

std::shared_ptr<Pattern> multiply_tiny_rows(Resources on, const PatternProduct& factors) {
  return factors.is_wide() ? count_and_merge_tiny<AnyIndices>(on, factors)
                           : count_and_merge_tiny<NarrowIndices>(on, factors);
}

std::shared_ptr<Pattern> multiply_by_merging(Resources on, const PatternProduct& factors,
                                             const ProductWork& work) {
  if (has_tiny_rows(work)) return multiply_tiny_rows(on, factors);
  return factors.is_wide() ? count_and_merge<AnyIndices>(on, factors, work)
                           : count_and_merge<NarrowIndices>(on, factors, work);
}

}  // namespace lazysparse::detail::cuda
