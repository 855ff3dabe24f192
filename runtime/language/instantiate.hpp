#pragma once

#include "compiler/graph.hpp"
#include "runtime/language/node.hpp"

namespace lazysparse::detail {

/// The graph's outputs as new lazy terms, over the given inputs.
[[nodiscard]] Terms instantiate(const Graph& graph, const Terms& inputs);

/// A placeholder for such an input, which can be planned for but not run.
[[nodiscard]] Term stand_in(const GraphInput& input, std::shared_ptr<Engine> engine);

}  // namespace lazysparse::detail
