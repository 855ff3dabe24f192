#include <bit>

#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/coordinates.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/views.cuh"

namespace lazysparse::detail::cuda {
namespace {

struct CoordinateView {
  static CoordinateView of(const Coordinates& entries) {
    return {AnyIndices::of(entries.row_indices), AnyIndices::of(entries.col_indices), entries.rows,
            entries.count()};
  }

  __device__ bool is_dropped(std::int64_t k) const { return rows[k] == dropped_row; }
  __device__ std::int64_t column(std::int64_t k) const { return is_dropped(k) ? 0 : columns[k]; }

  AnyIndices rows;
  AnyIndices columns;
  std::int64_t dropped_row;
  std::int64_t count;
};

struct SortedRows {
  __device__ std::int64_t operator[](std::int64_t k) const { return rows[order[k]]; }

  AnyIndices rows;
  const int* order;
};

__global__ void count_up(int* numbers, std::int64_t count) {
  for (auto k = thread_number(); k < count; k += thread_count()) numbers[k] = static_cast<int>(k);
}

__global__ void make_keys(SortKey* keys, CoordinateView entries, const int* order,
                          SortKey row_weight, SortKey column_weight) {
  for (auto k = thread_number(); k < entries.count; k += thread_count()) {
    keys[k] = entries.rows[order[k]] * row_weight + entries.column(order[k]) * column_weight;
  }
}

/// `starts` has a last item for the total, and `kept` is zero on entry.
__global__ void mark_starts(std::int64_t* starts, std::int64_t* kept, CoordinateView entries,
                            const int* order) {
  if (thread_number() == 0) starts[entries.count] = 0;
  for (auto k = thread_number(); k < entries.count; k += thread_count()) {
    const int here = order[k];
    if (entries.is_dropped(here)) {
      starts[k] = 0;
      continue;
    }
    starts[k] = k == 0 || entries.rows[here] != entries.rows[order[k - 1]] ||
                entries.columns[here] != entries.columns[order[k - 1]];
    if (k + 1 == entries.count || entries.is_dropped(order[k + 1])) *kept = k + 1;
  }
}

/// `before[k]` counts the distinct entries ahead of place k in the order.
__global__ void write_merged(PatternView<> pattern, PatternView<> sources, CoordinateView entries,
                             const int* order, const std::int64_t* before) {
  if (thread_number() == 0) sources.offsets.set(sources.rows, sources.entries);
  for (auto k = thread_number(); k < sources.entries; k += thread_count()) {
    sources.columns.set(k, order[k]);
    if (before[k + 1] == before[k]) continue;
    sources.offsets.set(before[k], k);
    pattern.columns.set(before[k], entries.columns[order[k]]);
  }
  const SortedRows sorted{entries.rows, order};
  for (auto row = thread_number(); row <= pattern.rows; row += thread_count()) {
    pattern.offsets.set(row, before[first_at_least(sorted, std::int64_t{0}, sources.entries, row)]);
  }
}

__global__ void write_coordinates(CoordinateView to, std::int64_t first, PatternView<> pattern) {
  for (auto k = thread_number(); k < pattern.entries; k += thread_count()) {
    to.rows.set(first + k, row_of_entry(pattern, k));
    to.columns.set(first + k, pattern.columns[k]);
  }
}

__global__ void write_rows(int* rows, PatternView<> pattern) {
  for (auto k = thread_number(); k < pattern.entries; k += thread_count()) {
    rows[k] = static_cast<int>(row_of_entry(pattern, k));
  }
}

__global__ void write_narrow(int* rows, int* columns, CoordinateView entries) {
  for (auto k = thread_number(); k < entries.count; k += thread_count()) {
    rows[k] = static_cast<int>(entries.rows[k]);
    columns[k] = static_cast<int>(entries.column(k));
  }
}

int bits_for(std::int64_t largest) {
  return static_cast<int>(std::bit_width(static_cast<SortKey>(std::max<std::int64_t>(largest, 0))));
}

}  // namespace

Buffer positions(Resources on, std::int64_t count) {
  Buffer numbers = on.allocate<int>(count);
  launch(on.gpu, count_up, striding_grid(on.gpu, count), numbers.data<int>(), count);
  return numbers;
}

Buffer sorted_order(Resources on, const Coordinates& entries) {
  Buffer order = positions(on, entries.count());
  Buffer keys = on.allocate<SortKey>(entries.count());
  const auto sort_by = [&](SortKey row_weight, SortKey column_weight, int bits) {
    launch(on.gpu, make_keys, striding_grid(on.gpu, entries.count()), keys.data<SortKey>(),
           CoordinateView::of(entries), order.data<int>(), row_weight, column_weight);
    sort_pairs(on, keys, order, entries.count(), bits);
  };
  const int row_bits = bits_for(entries.rows);
  const int column_bits = bits_for(entries.cols - 1);
  if (row_bits + column_bits <= 64) {
    sort_by(SortKey{1} << column_bits, 1, row_bits + column_bits);
  } else {
    sort_by(0, 1, column_bits);
    sort_by(1, 0, row_bits);
  }
  return order;
}

MappedPattern merge_duplicates(Resources on, const Coordinates& entries, const Buffer& order) {
  struct Totals {
    std::int64_t distinct;
    std::int64_t kept;
  };
  const std::int64_t count = entries.count();
  // The totals follow the sums, so that one download brings both.
  const Buffer sums = on.allocate<std::int64_t>(count + 2);
  auto* const before = sums.data<std::int64_t>();
  std::int64_t* const kept = before + count + 1;
  on.fill(kept, 0, sizeof(*kept));
  launch(on.gpu, mark_starts, striding_grid(on.gpu, count), before, kept,
         CoordinateView::of(entries), order.data<int>());
  sum_prefixes(on, before, count + 1);
  const Totals totals = on.read(reinterpret_cast<const Totals*>(before + count));

  MappedPattern merged{
      std::make_shared<Pattern>(on.pool, entries.rows, entries.cols, totals.distinct),
      std::make_shared<Pattern>(on.pool, totals.distinct, count, totals.kept)};
  launch(on.gpu, write_merged, striding_grid(on.gpu, std::max(count, entries.rows)),
         PatternView<>::of(*merged.pattern), PatternView<>::of(*merged.sources),
         CoordinateView::of(entries), order.data<int>(), before);
  return merged;
}

void list_coordinates(Resources on, const Coordinates& to, std::int64_t first, const Pattern& of) {
  launch(on.gpu, write_coordinates, striding_grid(on.gpu, of.entries), CoordinateView::of(to),
         first, PatternView<>::of(of));
}

Buffer rows_of_entries(Resources on, const Pattern& pattern) {
  Buffer rows = on.allocate<int>(pattern.entries);
  launch(on.gpu, write_rows, striding_grid(on.gpu, pattern.entries), rows.data<int>(),
         PatternView<>::of(pattern));
  return rows;
}

void copy_narrow(Resources on, int* rows, int* columns, const Coordinates& entries) {
  launch(on.gpu, write_narrow, striding_grid(on.gpu, entries.count()), rows, columns,
         CoordinateView::of(entries));
}

}  // namespace lazysparse::detail::cuda
