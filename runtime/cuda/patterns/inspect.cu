#include <bit>
#include <limits>

#include "runtime/cuda/patterns/inspect.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/tally.cuh"
#include "runtime/cuda/patterns/views.cuh"

namespace lazysparse::detail::cuda {
namespace {

struct Lengths {
  __device__ void add(Tally length) {
    squares += length * length;
    longest = Largest::of(longest, length);
  }
  __device__ void tally_into(Lengths* total) const {
    tally<Sum>(&total->squares, squares);
    tally<Largest>(&total->longest, longest);
  }

  Tally squares = 0;
  Tally longest = 0;
};

/// Two independent sums of a hash of each place with its index, which any order of threads gives.
struct Checksum {
  __device__ static Tally mix(Tally x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }
  __device__ void add(Tally place, Tally index) {
    low += mix(mix(place + 0x9e3779b97f4a7c15) ^ index);
    high += mix(mix(index + 0xd1b54a32d192ed03) + place);
  }
  __device__ void tally_into(Checksum* total) const {
    tally<Sum>(&total->low, low);
    tally<Sum>(&total->high, high);
  }

  Tally low = 0;
  Tally high = 0;
};

struct Findings {
  Lengths rows;
  Lengths columns;
  Tally below = 0;
  Tally above = 0;
  Checksum checksum;
};

/// It also fills one of `column_lengths`, which starts as zeros, and `column_keys`.
__global__ void read_pattern(Findings* total, unsigned* column_lengths, SortKey* column_keys,
                             PatternView<> pattern) {
  Findings mine;
  for (auto row = thread_number(); row < pattern.rows; row += thread_count()) {
    const std::int64_t begin = pattern.offsets[row];
    const std::int64_t end = pattern.offsets[row + 1];
    mine.checksum.add(pattern.entries + row, end);
    if (begin == end) continue;
    mine.rows.add(end - begin);
    const std::int64_t first = pattern.columns[begin];
    const std::int64_t last = pattern.columns[end - 1];
    if (first < row) mine.below = Largest::of(mine.below, row - first);
    if (last > row) mine.above = Largest::of(mine.above, last - row);
  }
  for (auto k = thread_number(); k < pattern.entries; k += thread_count()) {
    const std::int64_t column = pattern.columns[k];
    mine.checksum.add(k, column);
    if (column_lengths != nullptr) {
      atomicAdd(column_lengths + column, 1U);
    } else {
      column_keys[k] = column;
    }
  }
  mine.rows.tally_into(&total->rows);
  mine.checksum.tally_into(&total->checksum);
  tally<Largest>(&total->below, mine.below);
  tally<Largest>(&total->above, mine.above);
}

__global__ void add_lengths(Findings* total, const unsigned* lengths, std::int64_t count) {
  Lengths mine;
  for (auto k = thread_number(); k < count; k += thread_count()) mine.add(lengths[k]);
  mine.tally_into(&total->columns);
}

__global__ void add_runs(Findings* total, const SortKey* sorted, std::int64_t count) {
  Lengths mine;
  for (auto k = thread_number(); k < count; k += thread_count()) {
    if (k > 0 && sorted[k - 1] == sorted[k]) continue;
    mine.add(first_at_least(sorted, k, count, sorted[k] + 1) - k);
  }
  mine.tally_into(&total->columns);
}

Findings examine(Resources on, const Pattern& pattern) {
  const Buffer findings = on.zeros<Findings>(1);
  auto* const total = findings.data<Findings>();
  const auto read = [&](unsigned* column_lengths, SortKey* column_keys) {
    launch(on.gpu, read_pattern, striding_grid(on.gpu, std::max(pattern.rows, pattern.entries)),
           total, column_lengths, column_keys, PatternView<>::of(pattern));
  };
  // Sorting takes as much memory for an entry as counting takes for six columns.
  if (pattern.cols / 6 <= pattern.entries + 1024) {
    const Buffer lengths = on.zeros<unsigned>(pattern.cols);
    read(lengths.data<unsigned>(), nullptr);
    launch(on.gpu, add_lengths, striding_grid(on.gpu, pattern.cols), total,
           lengths.data<unsigned>(), pattern.cols);
  } else {
    Buffer keys = on.allocate<SortKey>(pattern.entries);
    Buffer unused_values = on.zeros<int>(pattern.entries);
    read(nullptr, keys.data<SortKey>());
    sort_pairs(on, keys, unused_values, pattern.entries,
               static_cast<int>(std::bit_width(static_cast<SortKey>(pattern.cols))));
    launch(on.gpu, add_runs, striding_grid(on.gpu, pattern.entries), total, keys.data<SortKey>(),
           pattern.entries);
  }
  return on.read(total);
}

}  // namespace

Inspection inspect_pattern(Resources on, const Pattern& pattern) {
  // Beyond this, lengths and the sums of their squares could wrap.
  require_indexable("identify pattern", pattern.entries, std::numeric_limits<unsigned>::max());
  const Findings found = pattern.entries == 0 ? Findings{} : examine(on, pattern);
  Inspection inspection;
  inspection.summary = {.rows = pattern.rows,
                        .cols = pattern.cols,
                        .entries = static_cast<double>(pattern.entries),
                        .exact = true,
                        .row_squares = static_cast<double>(found.rows.squares),
                        .col_squares = static_cast<double>(found.columns.squares),
                        .longest_row = static_cast<std::int64_t>(found.rows.longest),
                        .longest_col = static_cast<std::int64_t>(found.columns.longest),
                        .below = static_cast<std::int64_t>(found.below),
                        .above = static_cast<std::int64_t>(found.above)};
  for (const auto size : {pattern.rows, pattern.cols, pattern.entries}) inspection.digest.add(size);
  inspection.digest.add(found.checksum.low);
  inspection.digest.add(found.checksum.high);
  return inspection;
}

}  // namespace lazysparse::detail::cuda
