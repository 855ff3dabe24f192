#include "runtime/language/flatten.hpp"

#include <array>
#include <memory_resource>
#include <unordered_map>
#include <utility>

#include "compiler/passes/infer_properties.hpp"
#include "runtime/engine.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/trace.hpp"
#include "runtime/views/window.hpp"

namespace lazysparse::detail {
namespace {

/// The node that holds this one's value, if it has run. The results of a loop share one run.
const Node* holder_of(const Node& node) {
  if (!node.results.empty()) return &node;
  const bool loop_has_run = node.op == Op::loop_result && !node.inputs.front()->results.empty();
  return loop_has_run ? node.inputs.front().get() : nullptr;
}

class Flattener {
 public:
  Flattened run(const Terms& roots) {
    // Most graphs are small, and growing these would take longer than the rest.
    constexpr std::size_t few = 8;
    result_.graph.nodes.reserve(2 * few);
    result_.graph.inputs.reserve(few);
    result_.leaves.reserve(few);
    result_.homes.reserve(few);
    result_.values.reserve(few);
    for (const Term& root : roots) {
      if (!result_.engine_of_roots) result_.engine_of_roots = root.node()->engine;
      result_.graph.outputs.push_back(visit(root.node()));
    }
    if (loop_numbers_.size() != loops_seen_) throw_traced_value_escaped();
    return std::move(result_);
  }

 private:
  /// Depth first, with a stack of its own, since a chain may be very long.
  NodeId visit(const NodePtr& root) {
    std::pmr::vector<std::pair<const NodePtr*, std::size_t>> path({{&root, 0}}, &scratch_);
    while (!path.empty()) {
      const NodePtr& node = *path.back().first;
      const std::size_t next = path.back().second++;
      if (next == 0 && ids_.contains(node.get())) {
        path.pop_back();
      } else if (next < node->inputs.size() && holder_of(*node) == nullptr) {
        path.emplace_back(&node->inputs[next], 0);
      } else {
        add(node);
        path.pop_back();
      }
    }
    return ids_.at(root.get());
  }

  void add(const NodePtr& node) {
    Graph& graph = result_.graph;
    ids_.emplace(node.get(), graph.size());
    const Node* holder = holder_of(*node);
    if (holder != nullptr || node->is_placeholder || node->window) return add_input(node, holder);

    GraphNode copy{*node, {}};
    copy.inputs.reserve(node->inputs.size());
    for (const NodePtr& input : node->inputs) copy.inputs.push_back(ids_.at(input.get()));
    if (node->op == Op::loop || node->op == Op::loop_variable) {
      // Numbered afresh, so that the same loop written again is the same graph.
      const auto number = static_cast<std::int64_t>(loop_numbers_.size());
      copy.attributes[0] = loop_numbers_.try_emplace(node->attributes[0], number).first->second;
    }
    if (node->op == Op::loop) {
      ++loops_seen_;
      const bool keeps_results =
          node->trace_depth == Node::closed && node->from_views == FromViews::nothing;
      if (keeps_results) result_.loops.push_back({node, graph.size()});
    }
    graph.nodes.push_back(std::move(copy));
  }

  void add_input(const NodePtr& node, const Node* holder) {
    const std::size_t position = result_.leaves.size();
    result_.graph.nodes.push_back(
        {{Op::input, node->shape, {static_cast<std::int64_t>(position)}}, {}});
    result_.graph.inputs.push_back({node->shape, node->name, node->expected});
    result_.graph.inputs.back().is_kernel = is_kernel_state(*node);
    result_.leaves.push_back(node);
    result_.homes.push_back(holder != nullptr ? holder->engine : node->engine);
    result_.values.emplace_back();
    if (holder != nullptr) {
      result_.bind(position, holder->results[holder == node.get() ? 0 : node->attributes[0]]);
    } else if (node->window) {
      result_.bind(position, {node->window->latest(), node->window_pattern});
    }
  }

  Flattened result_;
  std::array<std::byte, 2048> first_scratch_;
  std::pmr::monotonic_buffer_resource scratch_{first_scratch_.data(), first_scratch_.size()};
  std::pmr::unordered_map<const Node*, NodeId> ids_{&scratch_};
  std::unordered_map<std::int64_t, std::int64_t> loop_numbers_;
  std::size_t loops_seen_ = 0;
};

}  // namespace

std::shared_ptr<Engine> Flattened::engine() const {
  if (engine_of_roots) return engine_of_roots;
  for (const auto& home : homes) {
    if (home) return home;
  }
  return Access::engine(Context::current());
}

void Flattened::add_loop_outputs() {
  for (const ClosedLoop& loop : loops) {
    const std::size_t size = LoopInputs(graph[loop.id].inputs.size()).size;
    loop_outputs += size;
    for (std::size_t k = 0; k < size; ++k) {
      const Shape shape = graph[graph[loop.id].inputs[LoopInputs::variable(k)]].shape;
      graph.outputs.push_back(graph.size());
      const Operation result{Op::loop_result, shape, {static_cast<std::int64_t>(k)}};
      graph.nodes.push_back({result, {loop.id}});
    }
  }
}

void Flattened::note_copied_views(const Engine& runner, Device target) {
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const std::shared_ptr<Window>& window = leaves[k]->window;
    if (!window) continue;
    const std::string_view reason = window->engine().get() == &runner
                                        ? window->reason_for_copy(target)
                                        : "it belongs to another context";
    if (!reason.empty()) copied_views.push_back({k, reason});
  }
}

Flattened flatten(const Terms& roots) {
  const auto lock = lock_graph();
  Flattener flattener;  // with parentheses, its scratch would be cleared
  return flattener.run(roots);
}

Facts facts_of(const Term& term) {
  const Graph graph = infer_properties(flatten({term}).graph, {});
  return graph.facts[graph.outputs.front()];
}

ArtefactKey key_of(const Term& term, bool patterns_only) {
  const Flattened flat = flatten({term});
  ArtefactKey key{flat.digest()};
  key.recipe.add(patterns_only);
  for (std::size_t k = 0; k < flat.values.size(); ++k) {
    const Value& value = flat.values[k];
    if (value.pattern) key.sources.push_back(value.pattern.get());
    if (patterns_only && !is_indices(flat.graph.inputs[k].shape)) continue;
    if (value.values) key.sources.push_back(value.values.get());
    if (value.on_host) add_to(key.parameters, *value.on_host);
  }
  return key;
}

}  // namespace lazysparse::detail
