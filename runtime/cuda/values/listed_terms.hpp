// The values of a product from a list of its terms.
#pragma once

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// Waits for their count.
[[nodiscard]] OpaquePtr list_product_terms(Resources on, const Pattern& product,
                                           const FactorPattern& left, const FactorPattern& right);

void sum_listed_terms(Gpu& gpu, ArrayRef values, const TermList& list, ArrayRef left,
                      ArrayRef right);

}  // namespace lazysparse::detail::cuda
