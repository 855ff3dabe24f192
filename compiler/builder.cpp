#include "compiler/builder.hpp"

#include <utility>

#include "compiler/passes/infer_properties.hpp"

namespace lazysparse::detail {

Builder::Builder(const Graph& source) {
  graph_.inputs = source.inputs;
  graph_.decisions = source.decisions;
  graph_.is_explained = source.is_explained;
  graph_.nodes.reserve(source.nodes.size());
  graph_.facts.reserve(source.nodes.size());
  known_.reserve(source.nodes.size());
}

NodeId Builder::add(const Operation& operation, std::vector<NodeId> inputs) {
  Digest digest;
  operation.add_to(digest);
  for (const NodeId input : inputs) digest.add(input);
  const auto [place, is_new] = known_.try_emplace(digest, graph_.size());
  if (is_new) {
    graph_.nodes.push_back({operation, std::move(inputs)});
    graph_.facts.push_back(infer_facts(graph_, place->second));
  }
  return place->second;
}

void Builder::decide(Decision decision, std::optional<NodeId> about) {
  decisions_.emplace_back(std::move(decision), about);
}

Graph Builder::finish() {
  std::vector<bool> needed(graph_.nodes.size());
  for (const NodeId output : graph_.outputs) needed[output] = true;
  for (NodeId id = graph_.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const NodeId input : graph_[id].inputs) needed[input] = true;
  }
  for (auto& [decision, about] : decisions_) {
    if (!about || needed[*about]) graph_.decisions.push_back(std::move(decision));
  }

  std::vector<NodeId> renamed(graph_.nodes.size());
  NodeId kept = 0;
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (!needed[id]) continue;
    for (NodeId& input : graph_.nodes[id].inputs) input = renamed[input];
    if (kept != id) {
      graph_.nodes[kept] = std::move(graph_.nodes[id]);
      graph_.facts[kept] = std::move(graph_.facts[id]);
    }
    renamed[id] = kept++;
  }
  graph_.nodes.resize(kept);
  graph_.facts.resize(kept);
  for (NodeId& output : graph_.outputs) output = renamed[output];
  return std::move(graph_);
}

}  // namespace lazysparse::detail
