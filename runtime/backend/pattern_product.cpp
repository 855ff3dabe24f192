#include "runtime/backend/pattern_product.hpp"

#include <fmt/format.h>

#include <lazysparse/errors.hpp>

#include "compiler/print/quantities.hpp"

namespace lazysparse::detail {

void PatternProduct::require_room(const Queue& queue, std::int64_t entries) const {
  const Element index = index_element(std::max({left.rows, right.cols, entries}));
  const std::int64_t bytes = saturating_product(entries, size_of(index) + value_bytes);
  const std::int64_t limit = queue.target().memory_bytes;
  if (bytes <= limit) return;
  throw OutOfMemory(fmt::format(
      "Out of memory on {}: the product of a {}x{} and a {}x{} matrix has at least {} entries. {} "
      "bytes are needed for them, and the limit is {}. Apply the factors in turn instead of "
      "forming the product.",
      queue.location(), left.rows, left.cols, right.rows, right.cols, entries, bytes,
      bytes_text(as_double(limit))));
}

}  // namespace lazysparse::detail
