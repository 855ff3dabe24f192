// Which GPU routine finds the pattern of a product. The back end asks with measured work, and plans
// with bounds on it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "compiler/summary.hpp"

namespace lazysparse::detail {

struct ProductWork {
  std::int64_t products = 0;
  std::int64_t most_products_in_a_row = 0;
  std::int64_t longest_left_row = 0;
  /// A row of the result is at least as long as each row that it merges.
  std::int64_t fewest_entries = 0;
};

[[nodiscard]] inline ProductWork work_from_summaries(const Summary& left, const Summary& right) {
  return {static_cast<std::int64_t>(std::min(product_work(left, right), 1e18)),
          std::min(saturating_product(left.longest_row, right.longest_row), right.most_entries()),
          left.longest_row};
}

inline constexpr int most_cursors_a_thread = 8;

/// Then one thread merges a row, and nothing is quicker.
[[nodiscard]] inline bool has_tiny_rows(const ProductWork& work) {
  return work.longest_left_row <= most_cursors_a_thread && work.most_products_in_a_row <= 64;
}

/// Then the rows need not be measured first.
[[nodiscard]] inline bool is_known_to_have_tiny_rows(const Summary& left, const Summary& right) {
  return left.exact && right.exact && left.entries > 0 && right.entries > 0 &&
         has_tiny_rows(work_from_summaries(left, right));
}

/// A warp makes a row one entry at a time, looking at all merged rows for each. So it is quick only
/// while both are few.
[[nodiscard]] inline bool merging_is_quick(const ProductWork& work) {
  return work.longest_left_row <= 128 && work.most_products_in_a_row <= 16384;
}

/// Their bits take 32 KiB of shared memory.
inline constexpr std::int64_t most_marked_columns = 1 << 18;

/// Marking spends a block on each row of the product, and a bit on each of its places.
[[nodiscard]] inline bool marking_is_quick(std::int64_t rows, std::int64_t cols,
                                           const ProductWork& work) {
  return cols <= most_marked_columns && work.most_products_in_a_row <= 1 << 18 &&
         as_double(rows) * (as_double(cols) / 32 + 2048) <= 16 * as_double(work.products) + 3e7;
}

enum class ProductRoute { merging, marking, vendor };

/// `rows` and `cols` are the product's. Only merging takes 64-bit indices.
[[nodiscard]] inline ProductRoute product_route(std::int64_t rows, std::int64_t cols,
                                                const ProductWork& work, bool is_wide,
                                                bool vendor_only) {
  if (is_wide) return ProductRoute::merging;
  if (vendor_only) return ProductRoute::vendor;
  if (!has_tiny_rows(work) && marking_is_quick(rows, cols, work)) return ProductRoute::marking;
  return merging_is_quick(work) ? ProductRoute::merging : ProductRoute::vendor;
}

}  // namespace lazysparse::detail
