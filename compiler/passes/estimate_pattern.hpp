#pragma once

#include "compiler/graph.hpp"

namespace lazysparse::detail {

/// The summary of a matrix node, from the facts of its inputs.
[[nodiscard]] Summary estimate_pattern(const Graph& graph, NodeId id);

}  // namespace lazysparse::detail
