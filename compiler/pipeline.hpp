// The planner: the passes from a graph to a program, in their order.
#pragma once

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// An equivalent graph that is cheaper to run, with its facts and the decisions taken.
[[nodiscard]] Graph rewrite(const Graph& graph, const Target& target);

/// The verified program of a rewritten graph.
[[nodiscard]] Program make_program(const Graph& graph, const Target& target);

}  // namespace lazysparse::detail
