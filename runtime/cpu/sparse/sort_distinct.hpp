// Sorts the columns of one row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>

#include "runtime/cpu/instruction_set.hpp"

namespace lazysparse::detail::cpu {

inline constexpr int rank_lanes = 8;
/// Beyond this, a comparison sort is quicker.
inline constexpr int most_ranked_columns = 256;

/// Counts the smaller ones for several columns at once. That is quadratic, but has no branch to
/// mispredict.
inline void place_by_rank(const std::int32_t* columns, int count, std::int32_t* sorted) {
  using Lanes [[gnu::vector_size(4 * rank_lanes)]] = std::int32_t;
  for (int first = 0; first < count; first += rank_lanes) {
    Lanes own;
    std::memcpy(&own, columns + first, sizeof own);
    Lanes ranks{};
    for (int other = 0; other < count; ++other) ranks -= columns[other] < own;
    for (int lane = 0; lane < std::min(rank_lanes, count - first); ++lane)
      sorted[ranks[lane]] = own[lane];
  }
}

/// Writes `columns`, which are all different, to `sorted` in order. It may reorder them, and read
/// `rank_lanes` items beyond their end.
template <class Column>
void sort_distinct(std::span<Column> columns, Column* sorted) {
  if constexpr (sizeof(Column) == 4) {
    static const auto place = fastest_version<&place_by_rank>();
    if (columns.size() <= most_ranked_columns)
      return place(columns.data(), static_cast<int>(columns.size()), sorted);
  }
  std::sort(columns.begin(), columns.end());
  std::copy(columns.begin(), columns.end(), sorted);
}

}  // namespace lazysparse::detail::cpu
