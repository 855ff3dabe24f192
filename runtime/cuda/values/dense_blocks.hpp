// What cuSOLVER lacks for dense square matrices.
#pragma once

#include <cstdint>

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// Gauss-Jordan elimination with partial pivoting. A singular block becomes NaN.
void invert_each_block(Resources on, ArrayRef inverses, ArrayRef blocks, std::int64_t size);

/// Queues a search that sets `*found`, on the device, to 1 if there is a NaN, and else leaves it.
void flag_nan(Gpu& gpu, int* found, ArrayRef array);

}  // namespace lazysparse::detail::cuda
