// The kernel that ends each trip of a graph's WHILE node.
#pragma once

namespace lazysparse::detail::cuda {

/// Its parameters are a cudaGraphConditionalHandle and ResidentLoop::status. It asks for another
/// trip if both statuses say `running`.
[[nodiscard]] void* loop_condition_kernel();

}  // namespace lazysparse::detail::cuda
