#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// Turns every node into steps, needed or not. Loops come out driven by the host. Needs
/// infer_properties.
[[nodiscard]] Program lower(const Graph& graph, const Target& target);

}  // namespace lazysparse::detail
