// Where a GPU routine hands over from one kernel to another, ours or the vendor's. The back end
// decides by them when it has the pattern, and plans predict by them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "compiler/summary.hpp"
#include "compiler/target.hpp"

namespace lazysparse::detail {

/// About what a large GPU runs at once.
inline constexpr std::int64_t threads_of_a_device = 1 << 18;
/// Up to this many threads, a fused step gives each row of a CSR product several.
inline constexpr std::int64_t most_spread_threads = threads_of_a_device / 2;

/// For a transpose. Counting compares each entry with the others of its column, and spares a sort
/// with a dozen launches.
[[nodiscard]] inline bool counting_is_quick(const Summary& pattern) {
  const double comparisons =
      pattern.exact ? pattern.col_squares : pattern.entries * as_double(pattern.longest_col);
  return pattern.longest_col > 0 && pattern.longest_col <= 2048 && pattern.longest_row <= 2048 &&
         comparisons <= 16 * pattern.entries + 1e7;
}

/// For a sparse matrix times a vector. Ours is as quick, and its sums repeat bit for bit.
[[nodiscard]] inline bool is_spmv_by_vendor(const Target& target, bool is_wide) {
  return target.vendor_only && !target.deterministic && !is_wide;
}
/// Our kernel shares longer rows among warps, whose sums a second launch adds.
inline constexpr std::int64_t longest_uncut_row = 512;
/// A pattern that nobody has measured has a bound of zero.
[[nodiscard]] inline bool may_cut_rows(const Summary& pattern) {
  return pattern.longest_row == 0 || pattern.longest_row > longest_uncut_row;
}

/// For a sparse matrix times a dense one.
inline constexpr std::int64_t longest_balanced_row = 256;
/// On rows, cusparseSpMM is several times faster than on columns, which repays two transposes.
inline constexpr std::int64_t fewest_columns_by_rows = 4;
inline constexpr std::int64_t most_columns_by_rows = 4096;
inline constexpr std::int64_t columns_by_rows_at_a_time = 64;
/// A last single column goes with those before it.
[[nodiscard]] inline std::int64_t most_turned_columns(std::int64_t columns) {
  return std::min(columns, columns_by_rows_at_a_time + 1);
}

/// For a triangular solve.
inline constexpr std::int64_t longest_substituted_row = 32;

/// For a tridiagonal solve. The time of gtsv2 grows with the columns, and ours with the rows.
[[nodiscard]] inline bool solves_bands_by_columns(const Target& target, std::int64_t rows,
                                                  std::int64_t columns) {
  return !target.vendor_only && columns >= 16 && columns >= rows / 8;
}

}  // namespace lazysparse::detail
