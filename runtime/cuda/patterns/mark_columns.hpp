// The pattern of a product with few columns: a block marks those of a row in a set of bits.
#pragma once

#include <memory>

#include "runtime/backend/pattern_product.hpp"
#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// For 32-bit indices, and up to `most_marked_columns`. It counts the entries before it allocates
/// them. Waits.
[[nodiscard]] std::shared_ptr<Pattern> multiply_by_marking(Resources on,
                                                           const PatternProduct& factors);

}  // namespace lazysparse::detail::cuda
