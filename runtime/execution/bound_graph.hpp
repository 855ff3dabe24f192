#pragma once

#include <string_view>
#include <vector>

#include "compiler/graph.hpp"
#include "runtime/execution/value.hpp"

namespace lazysparse::detail {

/// A graph with a value for each of its inputs.
struct BoundGraph {
  Graph graph;
  std::vector<Value> values;
  /// The last outputs, which only keep the state of loops for later.
  std::size_t loop_outputs = 0;
  /// That of `graph`, where it is bound many times.
  std::optional<Digest> known_digest = {};
  /// As in Target.
  bool in_solver = false;

  struct CopiedView {
    std::size_t input;
    std::string_view reason;
  };
  /// The inputs that come from memory which the device cannot read where it is.
  std::vector<CopiedView> copied_views = {};

  [[nodiscard]] std::size_t asked_outputs() const { return graph.outputs.size() - loop_outputs; }

  /// Of all that a plan depends on: operations, shapes and patterns, but no values.
  [[nodiscard]] Digest digest() const {
    Digest digest = known_digest ? *known_digest : digest_of(graph);
    for (const GraphInput& input : graph.inputs) digest.add(2 * input.pattern_id + input.on_host);
    return digest;
  }

  void bind(std::size_t position, Value value) {
    GraphInput& input = graph.inputs[position];
    input.on_host = value.on_host.has_value();
    if (value.pattern) {
      input.summary = value.pattern->summary;
      input.pattern_id = value.pattern->id();
    }
    values[position] = std::move(value);
  }
};

}  // namespace lazysparse::detail
