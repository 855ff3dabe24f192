// The pattern of a product, by merging for each row the sorted rows of `right` that it names.
#pragma once

#include <cstdint>
#include <memory>

#include "compiler/routine_limits.hpp"
#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

struct ProductWork {
  std::int64_t products = 0;
  std::int64_t most_products_in_a_row = 0;
  std::int64_t longest_left_row = 0;
  /// A row of the result is at least as long as each row that it merges.
  std::int64_t fewest_entries = 0;
};

/// Waits.
[[nodiscard]] ProductWork measure_product(Resources on, const Pattern& left, const Pattern& right);

[[nodiscard]] inline bool has_tiny_rows(const ProductWork& work) {
  return detail::has_tiny_rows(work.longest_left_row, work.most_products_in_a_row);
}

/// A warp makes a row one entry at a time, looking at all merged rows for each. So it is quick only
/// while both are few.
[[nodiscard]] inline bool merging_is_quick(const ProductWork& work) {
  return work.longest_left_row <= longest_merged_row &&
         work.most_products_in_a_row <= most_merged_products;
}

/// For any widths and sizes, with less scratch than `left` takes with its values. It counts the
/// entries before it allocates them. Waits.
[[nodiscard]] std::shared_ptr<Pattern> multiply_by_merging(Resources on, const Pattern& left,
                                                           const Pattern& right,
                                                           const ProductWork& work);

}  // namespace lazysparse::detail::cuda
