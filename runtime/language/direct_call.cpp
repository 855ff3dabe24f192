#include "runtime/language/direct_call.hpp"

#include <algorithm>
#include <array>

#include "runtime/language/evaluate.hpp"
#include "runtime/language/transfer.hpp"

namespace lazysparse::detail {
namespace {

constexpr std::array ops_that_need_nodes{Op::col,    Op::with_col, Op::linear_operator,
                                         Op::kernel, Op::solve,    Op::loop};
/// As results, these stay lazy, or remember their indices.
constexpr std::array outputs_that_need_nodes{Op::input, Op::constant, Op::fill,
                                             Op::zeros, Op::identity, Op::triplets};
/// The search for an input that comes twice is quadratic.
constexpr std::size_t most_direct_inputs = 64;

}  // namespace

std::unique_ptr<DirectCall> DirectCall::of(const Graph& graph) {
  const auto is_among = [](const auto& ops, Op op) { return std::ranges::count(ops, op) > 0; };
  const bool needs_nodes = std::ranges::any_of(graph.nodes,
                                               [&](const GraphNode& node) {
                                                 return is_among(ops_that_need_nodes, node.op);
                                               }) ||
                           std::ranges::any_of(graph.outputs, [&](NodeId id) {
                             return is_among(outputs_that_need_nodes, graph[id].op);
                           });
  if (needs_nodes || graph.inputs.size() > most_direct_inputs) return nullptr;
  auto call = std::make_unique<DirectCall>();
  call->bound_.graph = graph;
  call->bound_.values.resize(graph.inputs.size());
  call->bound_.known_digest = digest_of(graph);
  return call;
}

std::shared_ptr<Engine> DirectCall::bind(const Terms& inputs) {
  const auto lock = lock_graph();
  std::shared_ptr<Engine> engine;
  for (auto input = inputs.begin(); input != inputs.end(); ++input) {
    const Node& node = *input->node();
    if (!engine) engine = node.engine;
    // The planner knows more about a graph in which one value has several places.
    const bool is_repeated =
        std::ranges::count(inputs.begin(), input, input->node(), &Term::node) > 0;
    if (node.results.empty() || (node.engine && node.engine != engine) || is_repeated)
      return nullptr;
    const auto position = static_cast<std::size_t>(input - inputs.begin());
    bound_.graph.inputs[position].name = node.name;
    bound_.graph.inputs[position].steady = false;
    bound_.bind(position, node.results.front());
  }
  return engine;
}

std::optional<Terms> DirectCall::run(const Terms& inputs) {
  std::optional<Terms> results;
  if (const std::shared_ptr<Engine> engine = bind(inputs); engine && engine->capture() == 0) {
    for (const Value& value : bound_.values) check_computed(value, *engine);
    std::vector<Value> outputs = plan_and_execute(*engine, bound_);
    results.emplace().reserve(outputs.size());
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      const Shape& shape = bound_.graph[bound_.graph.outputs[k]].shape;
      results->push_back(make_value(engine, shape, std::move(outputs[k])));
    }
  }
  std::ranges::fill(bound_.values, Value{});
  return results;
}

}  // namespace lazysparse::detail
