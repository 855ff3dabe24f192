#pragma once

#include <memory>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// Throws DeviceError if that GPU is not there.
[[nodiscard]] std::shared_ptr<Gpu> open_gpu(const CudaOptions& options);

/// After one of these, all CUDA work of the process fails.
[[nodiscard]] bool is_sticky(cudaError_t status);

}  // namespace lazysparse::detail::cuda
