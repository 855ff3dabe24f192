// Tridiagonal solves with a thread for each column.
#pragma once

#include "runtime/cuda/kept_bands.hpp"

namespace lazysparse::detail::cuda {

void solve_band_columns(Resources on, ArrayRef x, const KeptBands& bands, ArrayRef b);

}  // namespace lazysparse::detail::cuda
