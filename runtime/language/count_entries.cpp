// How many entries a sparse term has. Expressions take their shapes from this, so a count must hold
// in every later run.
#include <lazysparse/errors.hpp>
#include <map>
#include <unordered_set>

#include "runtime/language/flatten.hpp"
#include "runtime/language/instantiate.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/trace.hpp"

namespace lazysparse::detail {
namespace {

std::optional<std::int64_t> known_entries(const Term& matrix) {
  const auto lock = lock_graph();
  const Node& node = *matrix.node();
  if (!node.results.empty()) return node.results.front().pattern->entries;
  if (node.op == Op::zeros) return 0;
  if (node.op == Op::identity || node.op == Op::diag) return node.shape.rows;
  return node.counted_entries;
}

/// A matrix with as many entries: one whose count is known, or else that nearest the leaves.
Term count_source(Term matrix) {
  while (!known_entries(matrix)) {
    const Op op = matrix.node()->op;
    Terms operands = operands_of(matrix);
    std::erase_if(operands, [](const Term& operand) { return operand.rank() != Rank::sparse; });
    const bool same_count = op == Op::map || op == Op::with_values || op == Op::transpose ||
                            op == Op::permute || op == Op::masked;
    if (operands.empty() || !same_count || (op == Op::map && operands.size() > 1)) return matrix;
    matrix = operands.back();
  }
  return matrix;
}

/// Whether values decide its pattern, or the number of iterations that lead to it.
bool rests_on_values(const Node& node) {
  const bool has_condition = node.op == Op::loop && node.attributes[2] != 0;
  return has_condition || node.op == Op::sparse;
}

/// Runs those sources of the pattern that a second run, with other rounding, could change. False if
/// one of them cannot keep its result, since it is traced or reads a view.
bool settle_pattern(const Term& matrix) {
  bool is_settled = true;
  std::map<std::shared_ptr<Engine>, Terms> sources;  // so that each stays in its context
  std::unordered_set<NodePtr> seen;
  for (Terms open{matrix}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    const Node& node = *term.node();
    if (node.op == Op::loop_variable && node.is_placeholder) is_settled = false;
    const Terms operands = operands_of(term);
    if (operands.empty() || !seen.insert(term.node()).second) continue;

    const bool can_keep = node.trace_depth == Node::closed && node.from_views == FromViews::nothing;
    if (can_keep && (node.op == Op::sparse || node.op == Op::loop_result)) {
      sources[engine_of(term)].push_back(term);
    } else if (rests_on_values(node)) {
      is_settled = false;
    } else if (node.op == Op::masked || node.op == Op::loop_result) {
      open.push_back(operands.back());
    } else {
      for (const Term& operand : operands) {
        if (operand.rank() == Rank::sparse) open.push_back(operand);
      }
    }
  }
  for (auto& [engine, terms] : sources) {
    const ContextScope scope(untyped::context_of(engine ? terms.front() : matrix));
    untyped::evaluate(std::move(terms));
  }
  return is_settled;
}

/// Integers that are computed may count a loop's iterations.
bool supplies_only_values(const GraphNode& node) {
  if (node.op == Op::loop || node.op == Op::loop_variable) return false;
  if (node.shape.rank == Rank::sparse || is_indices(node.shape)) return false;
  return is_field_element(node.shape.element) || node.op == Op::input;
}

/// An expression with the same settled pattern, in which zeros stand for all that only supplies
/// values. So counting runs none of the user's solves or conditions.
Term without_values(const Term& matrix) {
  const Flattened flat = flatten({matrix});
  Terms inputs;
  for (const NodePtr& leaf : flat.leaves) inputs.emplace_back(leaf);
  Graph graph;
  const auto add_zeros = [&](const Shape& shape) {
    graph.nodes.push_back({{Op::input, shape, {std::ssize(inputs)}}, {}});
    inputs.push_back(shape.rank == Rank::scalar
                         ? constant(shape.element, 0)
                         : untyped::zeros(shape.rank, shape.element, shape.rows, shape.cols));
    inputs.back().node()->engine = flat.engine_of_roots;
    return graph.size() - 1;
  };

  std::vector<NodeId> renamed;
  renamed.reserve(flat.graph.nodes.size());
  for (GraphNode node : flat.graph.nodes) {
    if (supplies_only_values(node)) {
      renamed.push_back(add_zeros(node.shape));
      continue;
    }
    for (NodeId& input : node.inputs) input = renamed[input];
    if (node.op == Op::masked) node.inputs.front() = add_zeros(node.shape);
    renamed.push_back(graph.size());
    graph.nodes.push_back(std::move(node));
  }
  graph.outputs = {renamed[flat.graph.outputs.front()]};
  return instantiate(graph, inputs).front();
}

/// The same expression of the examples for which its placeholders stand.
Term on_examples(const Term& matrix) {
  const Flattened flat = flatten({matrix});
  Terms inputs;
  for (const NodePtr& leaf : flat.leaves) {
    inputs.push_back(leaf->is_placeholder ? Trace::example_of(*leaf) : Term(leaf));
  }
  return instantiate(flat.graph, inputs).front();
}

std::int64_t count_entries(const Term& matrix) {
  const bool is_settled = settle_pattern(matrix);
  if (const std::optional<std::int64_t> count = known_entries(matrix)) return *count;
  if (matrix.node()->trace_depth == Node::closed) {
    return value_of(make_term({Op::pattern, shape_of(matrix)}, {matrix})).pattern->entries;
  }
  if (is_settled) return untyped::stored_entries(on_examples(without_values(matrix)));
  throw InputError(
      "The number of entries of this traced matrix is not fixed, so nnz, values, with_values and "
      "assemble cannot be used on it. Put it on a fixed pattern first, with masked(matrix, A).");
}

}  // namespace

std::int64_t untyped::stored_entries(const Term& matrix) {
  Trace::note_count();
  const Term source = count_source(matrix);
  std::optional<std::int64_t> count = known_entries(source);
  if (!count) count = count_entries(source);
  const auto lock = lock_graph();
  if (matrix.node()->from_views != FromViews::pattern) matrix.node()->counted_entries = count;
  return *count;
}

}  // namespace lazysparse::detail
