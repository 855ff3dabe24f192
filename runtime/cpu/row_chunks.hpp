// Divides rows into chunks of about equal work. The chunks depend on the data alone, so sums that
// are taken chunk by chunk are the same on any number of threads.
#pragma once

#include "runtime/cpu/csr.hpp"

namespace lazysparse::detail::cpu {

/// The rows in a slice of a packed matrix. Chunks hold whole slices unless rows are long.
inline constexpr int slice_rows = 8;
/// From this length a row is worth summing by itself, with several accumulators.
inline constexpr int long_row = 128;

class RowChunks {
 public:
  static constexpr std::int64_t most = 512;

  /// Rows that each cost the same, plus their entries. `weight` multiplies both.
  explicit RowChunks(const AnyCsr& pattern, std::int64_t weight = 1);

  [[nodiscard]] std::int64_t count() const { return count_; }
  /// In simple operations.
  [[nodiscard]] std::int64_t work() const { return work_; }
  Range operator[](std::int64_t chunk) const { return {start(chunk), start(chunk + 1)}; }

 private:
  [[nodiscard]] std::int64_t start(std::int64_t chunk) const;
  [[nodiscard]] std::int64_t cost_before(std::int64_t row) const;

  AnyCsr pattern_;
  std::int64_t work_;
  std::int64_t count_;
};

/// Calls task(rows, thread) for each chunk.
template <class Task>
void for_each_chunk(const Team& team, const RowChunks& chunks, const Task& task) {
  team.run(chunks.count(), chunks.work(),
           [&](std::int64_t chunk, int thread) { task(chunks[chunk], thread); });
}

}  // namespace lazysparse::detail::cpu
