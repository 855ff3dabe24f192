#pragma once

#include "compiler/graph.hpp"
#include "compiler/target.hpp"

namespace lazysparse::detail {

/// Gives every node its facts, and shares equal nodes.
[[nodiscard]] Graph infer_properties(const Graph& graph, const Target& target);

/// The facts of one node, from those of its inputs.
[[nodiscard]] Facts infer_facts(const Graph& graph, NodeId id);

}  // namespace lazysparse::detail
