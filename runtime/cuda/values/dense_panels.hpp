// A sparse matrix times a dense one that is stored by rows. Sums have a fixed order.
#pragma once

#include <cstdint>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// As SparseKernels::spmm_by_rows.
void multiply_rows_of_dense(Gpu& gpu, ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                            std::int64_t columns);

}  // namespace lazysparse::detail::cuda
