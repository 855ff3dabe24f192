#pragma once

#include "compiler/graph.hpp"
#include "compiler/target.hpp"

namespace lazysparse::detail {

/// Pushes transposes and conjugates inward and scalars outward, folds identity and diagonal
/// factors, and takes diagonals of sums and products without forming them. No rule changes a
/// result's pattern, or assumes anything about a scalar's value. Needs infer_properties.
[[nodiscard]] Graph simplify(const Graph& graph, const Target& target);

}  // namespace lazysparse::detail
