// The nodes behind users' expressions.
#pragma once

#include <lazysparse/detail/term.hpp>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "compiler/operation.hpp"
#include "runtime/execution/value.hpp"

namespace lazysparse::detail {

using untyped::Term;
using untyped::Terms;
using NodePtr = std::shared_ptr<Node>;

struct IndexFacts {
  std::int64_t largest = -1;
  bool is_permutation = true;
};

class Window;

/// What a lazy node takes from views, and may therefore be different on each run.
enum class FromViews : std::uint8_t { nothing, values, pattern };

/// Only `inputs`, `results`, `engine` and `counted_entries` change once a node is shared, and only
/// under lock_graph.
struct Node : Operation {
  static constexpr int closed = std::numeric_limits<int>::max();

  explicit Node(const Operation& operation) : Operation(operation) {}
  Node(const Node&) = default;
  Node& operator=(const Node&) = delete;
  ~Node();

  /// Dropped when the node has run.
  std::vector<NodePtr> inputs;
  /// Once it has run: one value, or for a loop one for each part of its state.
  std::vector<Value> results;
  /// Null if it adopts the context of the expression it appears in.
  std::shared_ptr<Engine> engine;
  /// The outermost running trace whose placeholders it depends on, counted from 0.
  int trace_depth = closed;

  FromViews from_views = FromViews::nothing;
  /// Of a view: its values, and its pattern if it is sparse. Only a copy of such a node ever runs.
  std::shared_ptr<Window> window;
  PatternPtr window_pattern;

  std::string name;
  /// Of Indices.
  IndexFacts indices;
  /// Of a matrix built from unsorted or repeated entries: their row and column indices.
  std::vector<NodePtr> origin;
  /// Of a scalar that holds the address of something on the host, or of the state of a user's
  /// kernel: that thing.
  std::shared_ptr<const void> referent;
  /// It stands for a value to come: an argument of compile, or the state of an unfinished loop.
  bool is_placeholder = false;
  /// Of a sparse placeholder: the pattern that stands in for the one to come.
  Summary expected;
  /// Of a lazy sparse matrix whose entries have been counted.
  std::optional<std::int64_t> counted_entries;
};

/// Held only to read or change nodes, never while a plan runs.
[[nodiscard]] std::unique_lock<std::mutex> lock_graph();

/// A constant, an identity or a zero matrix. It never keeps a result, so that it goes on adopting
/// the context of each expression, and the planner goes on knowing what it is.
[[nodiscard]] bool is_factory(const Node& node);

/// Of a function that is being traced, as against the state of a loop.
[[nodiscard]] inline bool is_traced_argument(const Node& node) {
  return node.is_placeholder && node.op == Op::input;
}

[[nodiscard]] inline bool is_kernel_state(const Node& node) { return node.window && node.referent; }

/// The value of a scalar that is known on the host.
[[nodiscard]] std::optional<HostScalar> host_value(const Term& term);

[[nodiscard]] inline const Shape& shape_of(const Term& term) { return term.node()->shape; }

[[nodiscard]] inline bool is_indices(const Shape& shape) {
  return shape.rank == Rank::vector && register_element(shape.element) == Element::i64;
}

/// Throws DeviceError unless both are on one device.
void check_same_device(const Engine& first, const Engine& second);

/// A lazy node, in the context of its operands. Throws DeviceError if they are on different
/// devices.
[[nodiscard]] Term make_term(const Operation& operation, const Terms& operands = {});

/// A node that has run.
[[nodiscard]] Term make_value(std::shared_ptr<Engine> engine, const Shape& shape, Value value);

/// A placeholder of the trace at `depth`.
[[nodiscard]] Term make_placeholder(const Operation& operation, std::shared_ptr<Engine> engine,
                                    int depth);

/// Of a sparse matrix, in constant time: for a lazy one it is a mere guess.
[[nodiscard]] Summary known_summary(const Term& matrix);

/// Null if the term adopts one.
[[nodiscard]] std::shared_ptr<Engine> engine_of(const Term& term);

/// The same expression under a new root, so that running one leaves the other lazy.
[[nodiscard]] Term copy_of_root(const Term& term);

/// The operands of a lazy node; none if it has run, whatever its operation.
[[nodiscard]] Terms operands_of(const Term& term);

}  // namespace lazysparse::detail
