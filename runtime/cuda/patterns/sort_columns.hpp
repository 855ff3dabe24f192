// The transpose of any pattern, by a stable sort of its entries. cusparseCsr2cscEx2 does the same,
// but in cuSPARSE 12.6.3 it uses shared memory that it has not written, and is then silently wrong.
#pragma once

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// `sources` gets the place in `pattern` of each entry, and may be exchanged for a buffer of its
/// size. For 32-bit indices, and at least one entry.
void transpose_by_sorting(Resources on, Pattern& transposed, Buffer& sources,
                          const Pattern& pattern);

}  // namespace lazysparse::detail::cuda
