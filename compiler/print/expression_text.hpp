#pragma once

#include <string>

#include "compiler/graph.hpp"

namespace lazysparse::detail {

/// A node as a formula in the inputs' names. What does not fit a few lines becomes "...".
[[nodiscard]] std::string expression_text(const Graph& graph, NodeId id);

/// All outputs, with commas between them.
[[nodiscard]] std::string outputs_text(const Graph& graph);

}  // namespace lazysparse::detail
