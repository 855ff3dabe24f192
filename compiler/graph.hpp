// The graph: untyped nodes in dependency order, with no data. A loop's body is whatever depends on
// its variables, so invariant work is outside the loop by construction.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/decision.hpp"
#include "compiler/operation.hpp"
#include "compiler/summary.hpp"

namespace lazysparse::detail {

using NodeId = std::int32_t;

struct GraphNode : Operation {
  std::vector<NodeId> inputs;
};

struct GraphInput {
  Shape shape;
  std::string name;
  /// For a sparse input. Inputs with one id have one pattern.
  Summary summary;
  std::uint64_t pattern_id = 0;
  /// A scalar whose value the host passes along.
  bool on_host = false;
  /// It had the same value in one of the two runs before.
  bool steady = false;
  /// The `state` of a CallKernel.
  bool is_kernel = false;
};

/// What infer_properties proves about a node. False means "not proven".
struct Facts {
  /// Of a matrix.
  Summary summary;
  /// Of the matrices that would be stored to apply it part by part.
  double part_entries = 0;
  bool symmetric = false;
  bool hermitian = false;
  /// Of the form adjoint(B) * B, or a sum of such: Hermitian and positive semidefinite.
  bool semidefinite = false;
  /// Nodes in the matrix expression written as a tree, where an opaque one counts as 1.
  int weight = 1;
  /// Too heavy for rewrites to descend into. That bounds their recursion, and the growth from
  /// distributing over shared operands.
  bool opaque = false;
  /// The loops whose variables it depends on, in ascending order.
  std::vector<std::int64_t> loops;
};

struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphInput> inputs;
  std::vector<NodeId> outputs;
  /// One for each node, once infer_properties has run.
  std::vector<Facts> facts;
  /// The choices that passes have made. They spend time on the words only if it `is_explained`.
  std::vector<Decision> decisions;
  bool is_explained = false;

  [[nodiscard]] const GraphNode& operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes.size()); }
};

/// Of its operations and shapes.
[[nodiscard]] inline Digest digest_of(const Graph& graph) {
  Digest digest;
  for (const GraphNode& node : graph.nodes) {
    node.add_to(digest);
    for (const NodeId input : node.inputs) digest.add(input);
  }
  for (const NodeId output : graph.outputs) digest.add(output);
  return digest;
}

/// Whether the loop has no condition. Its status then chooses between constants by the count alone.
[[nodiscard]] inline bool is_repeat(const Graph& graph, const GraphNode& loop) {
  const GraphNode& status = graph[loop.inputs[LoopInputs(loop.inputs.size()).next_status()]];
  return loop.attributes[2] == 0 && status.is(Function::where) &&
         graph[status.inputs[1]].op == Op::constant;
}

/// The functions of a user's operator. Input 0 of each is the vector, and the captures follow.
struct OperatorBodies {
  Graph apply;
  std::optional<Graph> apply_adjoint = {};
};

/// Appends the factors of the product `id`, looking into each inner product for which
/// opens(that product, how many products are around it) holds.
template <class Opens>
void collect_factors(const Graph& graph, NodeId id, std::vector<NodeId>& factors,
                     const Opens& opens, std::size_t depth = 1) {
  for (const NodeId input : graph[id].inputs) {
    if (graph[input].op == Op::product && opens(input, depth)) {
      collect_factors(graph, input, factors, opens, depth + 1);
    } else {
      factors.push_back(input);
    }
  }
}

}  // namespace lazysparse::detail
