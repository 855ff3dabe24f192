#include "runtime/language/instantiate.hpp"

#include <unordered_map>

#include "runtime/language/checks.hpp"
#include "runtime/language/trace.hpp"

namespace lazysparse::detail {

Terms instantiate(const Graph& graph, const Terms& inputs) {
  // A loop's node comes after those of the loops inside it, so outer ones get lesser depths.
  struct NewLoop {
    std::int64_t number;
    int depth;
  };
  std::unordered_map<std::int64_t, NewLoop> loops;
  for (NodeId id = graph.size(); id-- > 0;) {
    if (graph[id].op != Op::loop) continue;
    const int depth = Trace::depth() + static_cast<int>(loops.size());
    loops[graph[id].attributes[0]] = {new_loop_number(), depth};
  }

  Terms terms;
  terms.reserve(graph.nodes.size());
  Terms operands;
  for (const GraphNode& node : graph.nodes) {
    if (node.op == Op::input) {
      terms.push_back(inputs[node.attributes[0]]);
      continue;
    }
    operands.clear();
    for (const NodeId input : node.inputs) operands.push_back(terms[input]);
    if (node.op == Op::col || node.op == Op::with_col) {
      check_column(name_of(node.op), operands[0], operands[1]);
    }
    terms.push_back(make_term(node, operands));
    if (node.op != Op::loop && node.op != Op::loop_variable) continue;
    Node& made = *terms.back().node();
    const NewLoop& loop = loops.at(node.attributes[0]);
    made.attributes[0] = loop.number;
    if (node.op == Op::loop_variable) made.trace_depth = loop.depth;
    if (node.op == Op::loop) close_loop(made, loop.depth);
  }

  Terms outputs;
  outputs.reserve(graph.outputs.size());
  for (const NodeId output : graph.outputs) outputs.push_back(terms[output]);
  return outputs;
}

Term stand_in(const GraphInput& input, std::shared_ptr<Engine> engine) {
  Term term = make_placeholder({Op::input, input.shape}, std::move(engine), Node::closed);
  term.node()->name = input.name;
  term.node()->expected = input.summary;
  return term;
}

}  // namespace lazysparse::detail
