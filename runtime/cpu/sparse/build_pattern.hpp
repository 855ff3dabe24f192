// Makes a pattern in two passes over its rows: one counts the entries, the other writes them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "runtime/cpu/row_chunks.hpp"

namespace lazysparse::detail::cpu {

struct RowInChunk {
  std::int64_t row;
  std::int64_t chunk;
  int thread;
};

/// length_of(RowInChunk) gives the number of entries. `check_total` sees the count grow, and may
/// throw to end it. The columns are left uninitialised.
template <class Length>
std::shared_ptr<Pattern> allocate_rows(const Team& team, Pool& pool, const RowChunks& chunks,
                                       std::int64_t cols, const Length& length_of,
                                       const std::function<void(std::int64_t)>& check_total = {}) {
  const std::int64_t rows = chunks[chunks.count() - 1].end;
  const Array scratch(pool, index_element(cols), rows);
  const AnyIndices lengths(scratch.items);
  std::vector<std::int64_t> starts(chunks.count() + 1);
  std::atomic<std::int64_t> counted = 0;
  team.run(chunks.count(), chunks.work(), [&](std::int64_t chunk, int thread) {
    const Range range = chunks[chunk];
    std::int64_t total = 0;
    for (std::int64_t row = range.begin; row < range.end; ++row) {
      const std::int64_t length = length_of(RowInChunk{row, chunk, thread});
      lengths.set(row, length);
      total += length;
    }
    starts[chunk + 1] = total;
    if (check_total) check_total(counted += total);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  auto pattern = std::make_shared<Pattern>(pool, rows, cols, starts.back());
  const AnyIndices offsets = any_csr(*pattern).offsets;
  team.run(chunks.count(), rows, [&](std::int64_t chunk, int) {
    const Range range = chunks[chunk];
    std::int64_t total = starts[chunk];
    for (std::int64_t row = range.begin; row < range.end; ++row) {
      offsets.set(row, total);
      total += lengths[row];
    }
  });
  offsets.set(rows, starts.back());
  return pattern;
}

/// Calls fill(row, first entry, thread) for each row of a pattern from `allocate_rows`.
template <class Fill>
void fill_rows(const Team& team, const RowChunks& chunks, const AnyCsr& pattern, const Fill& fill) {
  for_each_chunk(team, chunks, [&](Range chunk, int thread) {
    for (std::int64_t row = chunk.begin; row < chunk.end; ++row) {
      fill(row, pattern.offsets[row], thread);
    }
  });
}

}  // namespace lazysparse::detail::cpu
