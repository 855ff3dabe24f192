// The transpose of a pattern with short columns, by counting them.
#pragma once

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// `sources` gets the place in `pattern` of each entry. The work grows with the squares of the
/// columns' lengths. For 32-bit indices.
void transpose_by_counting(Resources on, Pattern& transposed, int* sources, const Pattern& pattern);

}  // namespace lazysparse::detail::cuda
