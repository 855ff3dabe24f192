#pragma once

#include <fmt/format.h>

#include <lazysparse/errors.hpp>

#include "compiler/print/quantities.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

/// Refuses a product from a lower bound on its entries, since even counting them could take hours.
inline void refuse_if_too_large(const Queue& queue, const Pattern& left, const Pattern& right,
                                std::int64_t fewest_entries) {
  const Element index = index_element(std::max({left.rows, right.cols, fewest_entries}));
  const std::int64_t bytes = saturating_product(fewest_entries, size_of(index));
  const std::int64_t limit = queue.target().memory_bytes;
  if (bytes <= limit) return;
  throw OutOfMemory(fmt::format(
      "Out of memory on {}: the product of a {}x{} and a {}x{} matrix has at least {} entries. {} "
      "bytes are needed for their columns alone, and the limit is {}. Apply the factors in turn "
      "instead of forming the product.",
      queue.location(), left.rows, left.cols, right.rows, right.cols, fewest_entries, bytes,
      bytes_text(as_double(limit))));
}

}  // namespace lazysparse::detail
