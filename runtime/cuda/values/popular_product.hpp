// A sparse matrix times a vector, whose most used entries wait in shared memory. Scattered loads
// are limited by their number, not their bytes, and those of popular columns then cost none.
#pragma once

#include "runtime/cuda/patterns/popular_columns.hpp"

namespace lazysparse::detail::cuda {

/// Its sums repeat bit for bit.
void multiply_with_popular_columns(Resources on, ArrayRef y, const PopularColumns& popular,
                                   ArrayRef values, ArrayRef x);

}  // namespace lazysparse::detail::cuda
