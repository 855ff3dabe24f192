#pragma once

#include <cstdint>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

/// Queues a comparison that sets `*differ`, on the device, to 0 or 1.
void compare_bytes(Gpu& gpu, int* differ, const void* a, const void* b, std::int64_t bytes);

}  // namespace lazysparse::detail::cuda
