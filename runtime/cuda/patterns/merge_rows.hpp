// The pattern of a product, by merging for each row the sorted rows of `right` that it names.
#pragma once

#include <cstdint>
#include <memory>

#include "compiler/product_route.hpp"
#include "runtime/backend/pattern_product.hpp"
#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// Waits.
[[nodiscard]] ProductWork measure_product(Resources on, const Pattern& left, const Pattern& right);

/// A thread merges each row. For what `has_tiny_rows`. Waits.
[[nodiscard]] std::shared_ptr<Pattern> multiply_tiny_rows(Resources on,
                                                          const PatternProduct& factors);

/// For any widths and sizes, with less scratch than `left` takes with its values. It counts the
/// entries before it allocates them. Waits.
[[nodiscard]] std::shared_ptr<Pattern> multiply_by_merging(Resources on,
                                                           const PatternProduct& factors,
                                                           const ProductWork& work);

}  // namespace lazysparse::detail::cuda
