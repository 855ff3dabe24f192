#include "runtime/cpu/row_chunks.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// As a number of entries.
constexpr std::int64_t cost_of_a_row = 2;
constexpr std::int64_t least_chunk_work = 8192;

}  // namespace

RowChunks::RowChunks(const AnyCsr& pattern, std::int64_t weight)
    : pattern_(pattern),
      work_(saturating_product(cost_of_a_row * pattern.rows + pattern.entries, weight)),
      count_(std::max<std::int64_t>(1, std::min({work_ / least_chunk_work, pattern.rows, most}))) {}

std::int64_t RowChunks::cost_before(std::int64_t row) const {
  return cost_of_a_row * row + (pattern_.entries == 0 ? 0 : pattern_.offsets[row]);
}

std::int64_t RowChunks::start(std::int64_t chunk) const {
  if (chunk == 0) return 0;
  if (chunk == count_) return pattern_.rows;

  const std::int64_t share = (cost_of_a_row * pattern_.rows + pattern_.entries) / count_;
  const std::int64_t wanted = share * chunk;
  std::int64_t row = even_part(pattern_.rows, count_, chunk).begin;
  // Even rows need no search. Within half a share, the starts of all chunks stay in order.
  if (2 * std::abs(cost_before(row) - wanted) >= share) {
    struct Costs {
      const RowChunks* chunks;
      std::int64_t operator[](std::int64_t k) const { return chunks->cost_before(k); }
    };
    row = first_at_least(Costs{this}, {0, pattern_.rows}, wanted);
  }
  return pattern_.entries >= long_row * pattern_.rows ? row : row - row % slice_rows;
}

}  // namespace lazysparse::detail::cpu
