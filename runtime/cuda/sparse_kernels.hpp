#pragma once

#include <memory>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// The GPU must be current.
[[nodiscard]] std::unique_ptr<SparseKernels> make_sparse_kernels(std::shared_ptr<Gpu> gpu,
                                                                 std::shared_ptr<Pool> pool);

}  // namespace lazysparse::detail::cuda
