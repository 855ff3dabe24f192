// The kernel that ends each trip of a graph's WHILE node.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace lazysparse::detail::cuda {

/// Asks for another trip if both statuses of a ResidentLoop say `running`.
cudaError_t queue_loop_condition(cudaGraphConditionalHandle condition, const std::int64_t* status,
                                 cudaStream_t stream);

}  // namespace lazysparse::detail::cuda
