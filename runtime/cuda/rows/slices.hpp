// The operands of Code::packed_product, as described at RowKernels.
#pragma once

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

[[nodiscard]] OpaquePtr lay_out_slices(Gpu& gpu, Pool& pool, const Pattern& pattern);
[[nodiscard]] OpaquePtr pack_values(Gpu& gpu, Pool& pool, const Opaque& layout,
                                    const Pattern& pattern, ArrayRef values);

}  // namespace lazysparse::detail::cuda
