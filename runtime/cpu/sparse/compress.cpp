// From coordinates to CSR: a counting sort by row, then a sort of each row by column.
#include "runtime/cpu/sparse/build_pattern.hpp"
#include "runtime/cpu/sparse/counting_sort.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Positions with equal columns stay in order, so duplicates are summed as they were given.
template <class Position>
void sort_by_column(Position* positions, Range range, AnyIndices columns) {
  const auto comes_first = [columns](Position a, Position b) {
    return std::pair(columns[a], a) < std::pair(columns[b], b);
  };
  Position* begin = positions + range.begin;
  Position* end = positions + range.end;
  if (!std::is_sorted(begin, end, comes_first)) std::sort(begin, end, comes_first);
}

}  // namespace

MappedPattern HostSparseKernels::compress(std::int64_t rows, std::int64_t cols,
                                          ArrayRef row_indices, ArrayRef col_indices) {
  const std::int64_t count = row_indices.size;
  const Element width = index_element(count);
  const Array row_starts(*pool_, width, rows + 1);
  const Array order(*pool_, width, count);
  const AnyIndices positions(order.items);
  const AnyIndices starts(row_starts.items);
  CountingSort(team_, *pool_, row_indices, rows, starts).place([&](Range) {
    return [=](std::int64_t position, std::int64_t place) { positions.set(place, position); };
  });

  const AnyCsr by_row{rows, starts[rows], starts, positions};
  const AnyIndices columns(col_indices);
  const auto begins_entry = [&](Range row, std::int64_t k) {
    return k == row.begin || columns[positions[k]] != columns[positions[k - 1]];
  };
  const RowChunks chunks(by_row, 4);
  MappedPattern result;
  result.pattern = allocate_rows(team_, *pool_, chunks, cols, [&](std::int64_t row, int) {
    const Range range = by_row.entries_of(row);
    if (width == Element::i64) {
      sort_by_column(items_of<std::int64_t>(order.items), range, columns);
    } else {
      sort_by_column(items_of<std::int32_t>(order.items), range, columns);
    }
    std::int64_t length = 0;
    for (std::int64_t k = range.begin; k < range.end; ++k) length += begins_entry(range, k) ? 1 : 0;
    return length;
  });

  result.sources = std::make_shared<Pattern>(*pool_, result.pattern->entries, count, starts[rows]);
  const AnyCsr pattern = any_csr(*result.pattern);
  const AnyCsr sources = any_csr(*result.sources);
  fill_rows(team_, chunks, pattern, [&](std::int64_t row, std::int64_t entry, int) {
    const Range range = by_row.entries_of(row);
    for (std::int64_t k = range.begin; k < range.end; ++k) {
      sources.columns.set(k, positions[k]);
      if (!begins_entry(range, k)) continue;
      pattern.columns.set(entry, columns[positions[k]]);
      sources.offsets.set(entry++, k);
    }
  });
  sources.offsets.set(sources.rows, sources.entries);
  return result;
}

}  // namespace lazysparse::detail::cpu
