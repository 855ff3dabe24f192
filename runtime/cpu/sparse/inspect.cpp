// The exact summary and the digest of a pattern.
#include <array>
#include <cstring>
#include <span>

#include "runtime/cpu/csr.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

void note_length(std::int64_t length, double& squares, std::int64_t& longest) {
  squares += static_cast<double>(length) * static_cast<double>(length);
  longest = std::max(longest, length);
}

void measure_rows(const AnyCsr& csr, Summary& summary) {
  for (std::int64_t row = 0; row < csr.rows; ++row) {
    const Range entries = csr.entries_of(row);
    if (entries.size() == 0) continue;
    note_length(entries.size(), summary.row_squares, summary.longest_row);
    summary.below = std::max(summary.below, row - csr.columns[entries.begin]);
    summary.above = std::max(summary.above, csr.columns[entries.end - 1] - row);
  }
}

/// `counts` has an item for each column.
void count_columns(const AnyCsr& csr, ArrayRef counts, Summary& summary) {
  std::memset(counts.data, 0, counts.bytes());
  const AnyIndices lengths(counts);
  for (std::int64_t k = 0; k < csr.entries; ++k) {
    const std::int64_t column = csr.columns[k];
    lengths.set(column, lengths[column] + 1);
  }
  for (std::int64_t column = 0; column < counts.size; ++column) {
    note_length(lengths[column], summary.col_squares, summary.longest_col);
  }
}

/// `sorted` has an item for each entry.
void sort_columns(const AnyCsr& csr, std::span<std::int64_t> sorted, Summary& summary) {
  for (std::int64_t k = 0; k < csr.entries; ++k) sorted[k] = csr.columns[k];
  std::sort(sorted.begin(), sorted.end());
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto next = std::find_if(run, sorted.end(), [&](auto column) { return column != *run; });
    note_length(next - run, summary.col_squares, summary.longest_col);
    run = next;
  }
}

/// In several lanes, because each word of a digest must wait for the one before.
void add_bytes(Digest& digest, const std::byte* bytes, std::int64_t count) {
  constexpr int lane_count = 4;
  std::array<Digest, lane_count> lanes;
  std::array<std::uint64_t, lane_count> words{};
  constexpr std::int64_t stride = sizeof(words);
  const auto add_words = [&](std::int64_t first, std::int64_t size) {
    std::memcpy(words.data(), bytes + first, size);
    for (int lane = 0; lane < lane_count; ++lane) lanes[lane].add(words[lane]);
  };
  for (std::int64_t first = 0; first + stride <= count; first += stride) add_words(first, stride);
  add_words(count - count % stride, count % stride);
  for (const Digest& lane : lanes) {
    digest.add(lane.low);
    digest.add(lane.high);
  }
}

Digest digest_of(const Pattern& pattern) {
  Digest digest;
  for (const std::int64_t size : {pattern.rows, pattern.cols, pattern.entries}) digest.add(size);
  const std::int64_t width = size_of(pattern.index);
  add_bytes(digest, pattern.offsets.data<std::byte>(), (pattern.rows + 1) * width);
  add_bytes(digest, pattern.columns.data<std::byte>(), pattern.entries * width);
  return digest;
}

}  // namespace

Inspection HostSparseKernels::inspect(const Pattern& pattern) {
  const AnyCsr csr = any_csr(pattern);
  const bool few_columns = pattern.cols / 4 <= pattern.entries;
  const Array scratch(*pool_, few_columns ? pattern.index : Element::i64,
                      few_columns ? pattern.cols : pattern.entries);
  Inspection result;
  result.summary = {.rows = pattern.rows,
                    .cols = pattern.cols,
                    .entries = static_cast<double>(pattern.entries),
                    .exact = true};
  team_.run(2, pattern.rows + pattern.entries, [&](std::int64_t task, int) {
    if (task == 0) {
      result.digest = digest_of(pattern);
      return;
    }
    measure_rows(csr, result.summary);
    if (few_columns) {
      count_columns(csr, scratch.items, result.summary);
    } else {
      auto* sorted = items_of<std::int64_t>(scratch.items);
      sort_columns(csr, {sorted, sorted + pattern.entries}, result.summary);
    }
  });
  return result;
}

}  // namespace lazysparse::detail::cpu
