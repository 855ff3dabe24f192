// A pattern recoded for a product that keeps the most used entries of its vector in shared memory.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/cuda/device/row_task.hpp"
#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

// A code is an entry's column, or with this bit its place among the popular ones.
inline constexpr unsigned popular_bit = 1U << 30;
inline constexpr unsigned row_end_bit = 1U << 31;

/// The codes are padded to whole tiles, and each warp takes a run of tiles.
inline constexpr int codes_a_lane = 4;
inline constexpr int codes_a_tile = warp_lanes * codes_a_lane;
inline constexpr int popular_block_warps = 32;

/// Rows are counted by their rank among those that have entries.
struct PopularColumns final : Opaque {
  [[nodiscard]] std::int64_t bytes() const override {
    return columns.bytes() + codes.bytes() + first_ranks.bytes() + rows.bytes() + carries.bytes();
  }

  /// Of the shared memory that a block may ask for.
  int room_bytes = 0;
  int count = 0;
  Buffer columns;
  Buffer codes;
  int runs = 0;
  int tiles_a_run = 0;
  /// Of the row in which each run starts, and then the number of ranks.
  Buffer first_ranks;
  /// Of each rank. It is left empty if no row is.
  Buffer rows;
  /// Scratch: each run's sum for the row that it leaves unfinished.
  Buffer carries;
};

/// Null if the columns that fit in shared memory hold too few of the entries. Waits.
[[nodiscard]] std::shared_ptr<PopularColumns> recode_popular_columns(Resources on,
                                                                     const Pattern& pattern,
                                                                     Element element);

}  // namespace lazysparse::detail::cuda
