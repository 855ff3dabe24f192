// From coordinates to CSR: a counting sort by row, then a sort of each row by column.
#include <array>
#include <span>

#include "runtime/cpu/sparse/build_pattern.hpp"
#include "runtime/cpu/sparse/counting_sort.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// The column travels with its position, since looking it up in scattered input misses the cache.
template <class I>
struct GivenEntry {
  I column;
  I position;
};

constexpr std::size_t most_ranked = 32;

/// Counts the entries that come before each one. That is quadratic, but has no branch to
/// mispredict.
template <class I>
void sort_by_rank(std::span<GivenEntry<I>> row) {
  std::array<GivenEntry<I>, most_ranked> given;
  std::copy(row.begin(), row.end(), given.begin());
  const auto count = static_cast<I>(row.size());
  for (I own = 0; own < count; ++own) {
    I rank = 0;
    for (I other = 0; other < count; ++other) {
      rank += I{given[other].column - I{other < own} < given[own].column};
    }
    row[rank] = given[own];
  }
}

/// Entries with equal columns stay in order, so duplicates are summed as they were given.
template <class I>
void sort_by_column(std::span<GivenEntry<I>> row) {
  if (std::ranges::is_sorted(row, {}, &GivenEntry<I>::column)) return;
  if (row.size() <= most_ranked) return sort_by_rank(row);
  std::ranges::sort(row, {},
                    [](GivenEntry<I> entry) { return std::pair(entry.column, entry.position); });
}

template <class I>
MappedPattern compress_as(const Team& team, Pool& pool, std::int64_t rows, std::int64_t cols,
                          ArrayRef row_indices, AnyIndices columns) {
  const std::int64_t count = row_indices.size;
  const Array row_starts(pool, index_element(count), rows + 1);
  const AnyIndices starts(row_starts.items);
  const Buffer scratch = pool.allocate(saturating_product(count, sizeof(GivenEntry<I>)));
  auto* const given = scratch.data<GivenEntry<I>>();
  CountingSort(team, pool, row_indices, rows, starts).write(given, [=](std::int64_t position) {
    return GivenEntry<I>{static_cast<I>(columns[position]), static_cast<I>(position)};
  });

  const AnyCsr by_row{rows, starts[rows], starts};
  const auto begins_entry = [=](Range row, std::int64_t k) {
    return k == row.begin || given[k].column != given[k - 1].column;
  };
  const RowChunks chunks(by_row, 4);
  MappedPattern result;
  result.pattern = allocate_rows(team, pool, chunks, cols, [&](RowInChunk at) {
    const Range range = by_row.entries_of(at.row);
    sort_by_column(std::span(given + range.begin, given + range.end));
    std::int64_t length = 0;
    for (std::int64_t k = range.begin; k < range.end; ++k) length += begins_entry(range, k) ? 1 : 0;
    return length;
  });

  result.sources = std::make_shared<Pattern>(pool, result.pattern->entries, count, starts[rows]);
  const AnyCsr pattern = any_csr(*result.pattern);
  const AnyCsr sources = any_csr(*result.sources);
  fill_rows(team, chunks, pattern, [&](std::int64_t row, std::int64_t entry, int) {
    const Range range = by_row.entries_of(row);
    for (std::int64_t k = range.begin; k < range.end; ++k) {
      sources.columns.set(k, given[k].position);
      if (!begins_entry(range, k)) continue;
      pattern.columns.set(entry, given[k].column);
      sources.offsets.set(entry++, k);
    }
  });
  sources.offsets.set(sources.rows, sources.entries);
  return result;
}

}  // namespace

MappedPattern HostSparseKernels::compress(std::int64_t rows, std::int64_t cols,
                                          ArrayRef row_indices, ArrayRef col_indices) {
  const bool is_wide = index_element(std::max(cols, row_indices.size)) == Element::i64;
  return (is_wide ? compress_as<std::int64_t> : compress_as<std::int32_t>)(team_, *pool_, rows,
                                                                           cols, row_indices,
                                                                           AnyIndices(col_indices));
}

}  // namespace lazysparse::detail::cpu
