// Copies between the host and the main stream. The host's memory is free again on return.
#pragma once

#include <cstdint>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// A small one does not wait.
void copy_to_device(Gpu& gpu, void* to, const void* from, std::int64_t bytes);
void copy_to_host(Gpu& gpu, void* to, const void* from, std::int64_t bytes);

}  // namespace lazysparse::detail::cuda
