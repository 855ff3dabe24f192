#pragma once

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// Waits once.
[[nodiscard]] Inspection inspect_pattern(Resources on, const Pattern& pattern);

}  // namespace lazysparse::detail::cuda
