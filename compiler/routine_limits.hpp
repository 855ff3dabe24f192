// Where a GPU routine hands over from our kernel to the vendor's. The back end decides by them when
// it has the pattern, and plans predict by them.
#pragma once

#include <cstdint>

#include "compiler/summary.hpp"

namespace lazysparse::detail {

/// Up to this many threads, a fused step gives each row of a CSR product several.
inline constexpr std::int64_t most_spread_threads = 1 << 17;

inline constexpr int most_cursors_a_thread = 8;

/// Then one thread merges a row of a product's pattern, and nothing is quicker.
[[nodiscard]] inline bool has_tiny_rows(std::int64_t longest_left_row,
                                        std::int64_t most_products_in_a_row) {
  return longest_left_row <= most_cursors_a_thread && most_products_in_a_row <= 64;
}

/// Then the rows need not be measured first.
[[nodiscard]] inline bool is_known_to_have_tiny_rows(const Summary& left, const Summary& right) {
  return left.exact && right.exact && left.entries > 0 && right.entries > 0 &&
         has_tiny_rows(left.longest_row, saturating_product(left.longest_row, right.longest_row));
}

/// For the pattern of a product: the entries in a row of the left factor, and its multiplications.
inline constexpr std::int64_t longest_merged_row = 128;
inline constexpr std::int64_t most_merged_products = 16384;

/// Their bits take 32 KiB of shared memory.
inline constexpr std::int64_t most_marked_columns = 1 << 18;

/// Marking spends a block on each row of the product, and a bit on each of its places.
[[nodiscard]] inline bool marking_is_quick(std::int64_t rows, std::int64_t cols, double products,
                                           std::int64_t most_products_in_a_row) {
  return cols <= most_marked_columns && most_products_in_a_row <= 1 << 18 &&
         as_double(rows) * (as_double(cols) / 32 + 2048) <= 16 * products + 3e7;
}

/// For a transpose. Counting compares each entry with the others of its column, and spares a sort
/// with a dozen launches.
[[nodiscard]] inline bool counting_is_quick(const Summary& pattern) {
  const double comparisons =
      pattern.exact ? pattern.col_squares : pattern.entries * as_double(pattern.longest_col);
  return pattern.longest_col > 0 && pattern.longest_col <= 2048 && pattern.longest_row <= 2048 &&
         comparisons <= 16 * pattern.entries + 1e7;
}

/// For a sparse matrix times a dense one.
inline constexpr std::int64_t longest_balanced_row = 256;
/// On rows, cusparseSpMM is several times faster than on columns, which repays two transposes.
inline constexpr std::int64_t fewest_columns_by_rows = 4;
inline constexpr std::int64_t most_columns_by_rows = 4096;
inline constexpr std::int64_t columns_by_rows_at_a_time = 64;

/// For a triangular solve.
inline constexpr std::int64_t longest_substituted_row = 32;

}  // namespace lazysparse::detail
