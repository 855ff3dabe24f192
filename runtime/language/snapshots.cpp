#include "runtime/language/snapshots.hpp"

#include <algorithm>
#include <lazysparse/errors.hpp>

#include "runtime/language/trace.hpp"
#include "runtime/views/window.hpp"

namespace lazysparse::detail {
namespace {

bool is_same_formula(const Graph& a, const Graph& b) {
  return std::ranges::equal(a.nodes, b.nodes, [](const GraphNode& x, const GraphNode& y) {
    return x.op == y.op && x.inputs == y.inputs &&
           (x.op != Op::map || x.function() == y.function());
  });
}

/// Counts, offsets and options too, so both must be for the same shapes.
bool is_same_graph(const Graph& a, const Graph& b) {
  return a.outputs == b.outputs &&
         std::ranges::equal(a.nodes, b.nodes, [](const GraphNode& x, const GraphNode& y) {
           return static_cast<const Operation&>(x) == y && x.inputs == y.inputs;
         });
}

bool is_same_value(const Value& a, const Value& b) {
  Digest first;
  Digest second;
  if (a.on_host) add_to(first, *a.on_host);  // by its bits, so that NaN is itself
  if (b.on_host) add_to(second, *b.on_host);
  return first == second && a.values == b.values && a.pattern == b.pattern;
}

/// A view is a reference, so it is the same as long as its memory is.
bool is_same_input(const Flattened& a, const Flattened& b, std::size_t k) {
  const std::shared_ptr<Window>& first = a.leaves[k]->window;
  const std::shared_ptr<Window>& second = b.leaves[k]->window;
  if (!first && !second) return is_same_value(a.values[k], b.values[k]);
  return first && second && first->starts_with(*second) &&
         a.values[k].pattern == b.values[k].pattern;
}

/// Whether `first` passes every check that `second` has passed.
bool can_stand_for(const Node& first, const Node& second) {
  return first.shape == second.shape && first.indices.largest <= second.indices.largest &&
         (first.indices.is_permutation || !second.indices.is_permutation);
}

/// For each input: whether it leads to a matrix whose number of entries is built into the graph.
std::vector<bool> inputs_behind_counts(const Graph& graph) {
  std::vector<bool> is_behind(graph.nodes.size());
  std::vector<bool> inputs(graph.inputs.size());
  for (NodeId id = graph.size(); id-- > 0;) {
    const GraphNode& node = graph[id];
    if (node.op == Op::values || node.op == Op::with_values) is_behind[node.inputs.front()] = true;
    if (!is_behind[id]) continue;
    if (node.op == Op::input) inputs[node.attributes[0]] = true;
    for (const NodeId input : node.inputs) is_behind[input] = true;
  }
  return inputs;
}

[[noreturn]] void refuse_changed_captures() {
  throw InputError(
      "This compiled function must be traced again for new shapes, but something that it captured "
      "by reference has changed since compile. Capture by value, or make it an argument.");
}

}  // namespace

TraceResult trace_function(const UserFunction& function, const Terms& examples) {
  Trace trace;
  TraceResult result;
  for (const Term& example : examples) {
    result.placeholders.push_back(trace.add_placeholder({Op::input, shape_of(example)}, example));
  }
  result.outputs = function(result.placeholders);
  result.depends_on_patterns = trace.depends_on_patterns();
  return result;
}

void restore_snapshots(Flattened& later, const TraceResult& first, const UserFunction& function) {
  // Such a trace needs its examples, which are not kept.
  if (first.depends_on_patterns) return;
  const Flattened then = flatten(first.outputs);

  const std::uint64_t began = Datum::next_id();
  const Flattened now = flatten(trace_function(function, first.placeholders).outputs);
  if (!is_same_graph(then.graph, now.graph)) refuse_changed_captures();
  const std::vector<bool> is_counted = inputs_behind_counts(later.graph);
  for (std::size_t k = 0; k < now.values.size(); ++k) {
    const Value& value = now.values[k];
    const bool is_made_by_function =
        (!now.leaves[k]->window && value.values && value.values->id() >= began) ||
        now.leaves[k]->referent != nullptr;
    if (is_made_by_function || is_same_input(now, then, k)) continue;
    if (!is_same_formula(now.graph, later.graph) || !is_same_input(now, later, k) ||
        !can_stand_for(*then.leaves[k], *later.leaves[k])) {
      refuse_changed_captures();
    }
    const PatternPtr& pattern = then.values[k].pattern;
    const bool keeps_pattern = pattern && pattern == later.values[k].pattern;
    if (is_counted[k] && !keeps_pattern) refuse_changed_captures();
    later.leaves[k] = then.leaves[k];
  }
}

}  // namespace lazysparse::detail
