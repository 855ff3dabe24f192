#include <bit>

#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/coordinates.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/sort_columns.hpp"
#include "runtime/kernels/sorted_search.hpp"

namespace lazysparse::detail::cuda {
namespace {

__global__ void pair_up(int* keys, int* places, const int* columns, std::int64_t entries) {
  for (auto k = thread_number(); k < entries; k += thread_count()) {
    keys[k] = columns[k];
    places[k] = static_cast<int>(k);
  }
}

__global__ void find_column_starts(int* starts, std::int64_t cols, const int* sorted, int entries) {
  for (auto column = thread_number(); column <= cols; column += thread_count()) {
    starts[column] = first_at_least(sorted, 0, entries, column);
  }
}

__global__ void look_up_rows(int* to, const int* rows, const int* sources, std::int64_t entries) {
  for (auto k = thread_number(); k < entries; k += thread_count()) to[k] = rows[sources[k]];
}

}  // namespace

void transpose_by_sorting(Resources on, Pattern& transposed, Buffer& sources,
                          const Pattern& pattern) {
  const std::int64_t entries = pattern.entries;
  // The result's own array holds the keys until the rows take their place.
  Buffer& keys = transposed.columns;
  launch(on.gpu, pair_up, covering_grid(entries), keys.data<int>(), sources.data<int>(),
         pattern.columns.data<int>(), entries);
  sort_narrow_pairs(on, keys, sources, entries,
                    static_cast<int>(std::bit_width(static_cast<unsigned>(pattern.cols - 1))));
  launch(on.gpu, find_column_starts, covering_grid(pattern.cols + 1),
         transposed.offsets.data<int>(), pattern.cols, keys.data<int>(), static_cast<int>(entries));
  const Buffer rows = rows_of_entries(on, pattern);
  launch(on.gpu, look_up_rows, covering_grid(entries), keys.data<int>(), rows.data<int>(),
         sources.data<int>(), entries);
}

}  // namespace lazysparse::detail::cuda
