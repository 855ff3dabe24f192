// What stands behind a Compiled: the graphs of a function, one for each set of shapes.
#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "compiler/graph.hpp"
#include "runtime/language/direct_call.hpp"
#include "runtime/language/snapshots.hpp"

namespace lazysparse::detail {

class TracedFunction {
 public:
  explicit TracedFunction(UserFunction function) : function_(std::move(function)) {}

  /// The function's results, still lazy.
  [[nodiscard]] Terms apply(const Terms& arguments);
  /// The same, run unless this is part of a trace.
  [[nodiscard]] Terms call(const Terms& arguments);

  struct LatestCall {
    Terms results;
    bool lacks_a_pattern = false;
  };
  /// No argument is kept alive: a placeholder stands for one that is gone.
  [[nodiscard]] LatestCall latest();

 private:
  struct Recording {
    Digest shapes;
    /// If the function looked at its arguments' patterns: which they were.
    std::optional<Digest> patterns;
    Graph graph;
    /// For each input of the graph: the position of an argument, or else a captured value.
    std::vector<std::size_t> positions;
    Terms captures;
    /// For each output: Node::origin, which the graph lacks for a view by columns.
    std::vector<std::vector<NodePtr>> origins = {};
    /// Of the graph, and of the captures that the function made for these shapes.
    std::int64_t bytes = 0;

    /// Null if the graph has none, or while a call has it. Guarded by the function's mutex.
    mutable std::unique_ptr<DirectCall> direct = {};

    [[nodiscard]] Terms inputs_for(const Terms& arguments) const;
    [[nodiscard]] Terms instantiate(const Terms& arguments) const;
  };
  using RecordingPtr = std::shared_ptr<const Recording>;

  /// Finds the recording, and notes the arguments as the latest.
  RecordingPtr prepare(const Terms& arguments);
  RecordingPtr find_or_record(const Terms& arguments);
  Recording record(const Terms& arguments);
  void forget_oldest_recordings();

  UserFunction function_;
  std::recursive_mutex mutex_;
  std::optional<TraceResult> first_;
  /// The latest used comes first.
  std::list<RecordingPtr> recordings_;
  struct Argument {
    GraphInput input;
    std::weak_ptr<Node> node;
    std::optional<HostScalar> number;
  };
  std::vector<Argument> latest_arguments_;
  std::weak_ptr<Engine> latest_engine_;
};

}  // namespace lazysparse::detail
