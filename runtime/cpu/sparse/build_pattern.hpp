// Makes a pattern in two passes over its rows: one counts the entries, the other writes them.
#pragma once

#include <memory>
#include <numeric>

#include "runtime/cpu/row_chunks.hpp"

namespace lazysparse::detail::cpu {

/// length_of(row, thread) gives the number of entries. The columns are left uninitialised.
template <class Length>
std::shared_ptr<Pattern> allocate_rows(const Team& team, Pool& pool, const RowChunks& chunks,
                                       std::int64_t cols, const Length& length_of) {
  const std::int64_t rows = chunks[chunks.count() - 1].end;
  const Array scratch(pool, Element::i64, rows);
  auto* lengths = items_of<std::int64_t>(scratch.items);
  for_each_chunk(team, chunks, [&](Range chunk, int thread) {
    for (std::int64_t row = chunk.begin; row < chunk.end; ++row) {
      lengths[row] = length_of(row, thread);
    }
  });

  auto pattern = std::make_shared<Pattern>(pool, rows, cols, std::reduce(lengths, lengths + rows));
  const AnyIndices offsets = any_csr(*pattern).offsets;
  std::int64_t total = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    offsets.set(row, total);
    total += lengths[row];
  }
  offsets.set(rows, total);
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
