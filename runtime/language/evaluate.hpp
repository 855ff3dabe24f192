#pragma once

#include <vector>

#include "runtime/engine.hpp"
#include "runtime/execution/bound_graph.hpp"

namespace lazysparse::detail {

/// The values of the graph's outputs. Those of its inputs are in this engine, or on the host.
[[nodiscard]] std::vector<Value> plan_and_execute(Engine& engine, BoundGraph& bound);

}  // namespace lazysparse::detail
