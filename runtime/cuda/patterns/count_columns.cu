#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/count_columns.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/views.cuh"

namespace lazysparse::detail::cuda {
namespace {

using Narrow = PatternView<NarrowIndices>;

/// An entry's ticket is its place within its column, in the order in which the threads came.
__global__ void draw_tickets(int* lengths, int* tickets, Narrow pattern) {
  for (auto k = thread_number(); k < pattern.entries; k += thread_count()) {
    tickets[k] = atomicAdd(lengths + pattern.columns[k], 1);
  }
}

__global__ void group_entries(int* grouped, const int* starts, const int* tickets, Narrow pattern) {
  for (auto k = thread_number(); k < pattern.entries; k += thread_count()) {
    grouped[starts[pattern.columns[k]] + tickets[k]] = static_cast<int>(k);
  }
}

/// An entry goes behind those of its column that come before it, whatever the tickets were.
__global__ void rank_entries(int* rows, int* sources, const int* __restrict__ starts,
                             const int* __restrict__ grouped, Narrow pattern, int lanes) {
  for (Team team = Team::of(lanes); team.item < pattern.rows; team.advance()) {
    const int end = pattern.offsets[team.item + 1];
    for (int k = pattern.offsets[team.item] + team.lane; k < end; k += lanes) {
      const int first = starts[pattern.columns[k]];
      const int last = starts[pattern.columns[k] + 1];
      int place = first;
#pragma unroll 8
      for (int other = first; other < last; ++other) place += grouped[other] < k;
      rows[place] = static_cast<int>(team.item);
      sources[place] = k;
    }
  }
}

}  // namespace

void transpose_by_counting(Resources on, Pattern& transposed, int* sources,
                           const Pattern& pattern) {
  const Buffer grouped = on.allocate<int>(pattern.entries);
  int* const starts = transposed.offsets.data<int>();
  int* const tickets = sources;
  const Narrow view = Narrow::of(pattern);
  const Grid by_entries = covering_grid(pattern.entries);

  on.fill(starts, 0, (pattern.cols + 1) * std::int64_t{sizeof(int)});
  launch(on.gpu, draw_tickets, by_entries, starts, tickets, view);
  sum_prefixes(on, starts, pattern.cols + 1);
  launch(on.gpu, group_entries, by_entries, grouped.data<int>(), starts, tickets, view);
  // A long row must not be left to one thread.
  const int lanes = lanes_for(
      std::max(mean_row_length(pattern), static_cast<double>(pattern.summary.longest_row) / 32));
  launch(on.gpu, rank_entries, covering_grid(pattern.rows * lanes), transposed.columns.data<int>(),
         sources, starts, grouped.data<int>(), view, lanes);
}

}  // namespace lazysparse::detail::cuda
