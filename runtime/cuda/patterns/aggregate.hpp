#pragma once

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// Waits a few times, for counts.
[[nodiscard]] Aggregates aggregate_rows(Resources on, SparseRef magnitudes);

}  // namespace lazysparse::detail::cuda
