// Products of sparse and dense operands that sum in a fixed order and need no scratch.
#pragma once

#include <cstdint>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

void sample_dense_product(Gpu& gpu, SparseRef product, ArrayRef left, ArrayRef right,
                          std::int64_t inner);

void repeatable_spmm(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x);

/// `from` is column-major, with at least one row.
void transpose_dense(Gpu& gpu, ArrayRef to, ArrayRef from, std::int64_t rows);

}  // namespace lazysparse::detail::cuda
