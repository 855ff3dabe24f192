// Runs a recorded graph on stored values without making its nodes again, which halves the host's
// time.
#pragma once

#include <memory>
#include <optional>

#include "runtime/execution/bound_graph.hpp"
#include "runtime/language/node.hpp"

namespace lazysparse::detail {

/// For one call at a time. Between calls it holds no value.
class DirectCall {
 public:
  /// Null if the nodes do more than carry the graph: check a column, or keep a loop's state.
  [[nodiscard]] static std::unique_ptr<DirectCall> of(const Graph& graph);

  /// Nothing, with nothing run, unless the inputs are different values of one context.
  [[nodiscard]] std::optional<Terms> run(const Terms& inputs);

 private:
  /// Null if the inputs do not suit.
  std::shared_ptr<Engine> bind(const Terms& inputs);

  BoundGraph bound_;
};

}  // namespace lazysparse::detail
