// The last entry of a sparse matrix times a vector.
#pragma once

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// Writes that entry of `y` alone. The matrix has at least one row.
void multiply_last_row(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x);

}  // namespace lazysparse::detail::cuda
