#pragma once

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// The values of left * right on any pattern. It neither allocates nor waits, and each sum takes
/// its terms in the order of `left`.
void multiply_on_pattern(Gpu& gpu, SparseRef product, SparseRef left, SparseRef right);

}  // namespace lazysparse::detail::cuda
