#include "runtime/language/linear_operator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <lazysparse/operator.hpp>

#include "compiler/passes/infer_properties.hpp"
#include "runtime/language/checks.hpp"
#include "runtime/language/instantiate.hpp"
#include "runtime/language/snapshots.hpp"

namespace lazysparse::detail {
namespace {

/// Splits traced functions into their bodies and their captures: the largest parts that do not
/// depend on an argument, which a solve then computes once.
class BodySplitter {
 public:
  BodySplitter(const Terms& arguments, const Terms& results) {
    const Flattened flat = flatten(results);
    graph_ = infer_properties(flat.graph, {});
    for (const NodePtr& leaf : flat.leaves) leaves_.emplace_back(leaf);
    for (const GraphNode& node : graph_.nodes) {
      const bool is_argument =
          node.op == Op::input &&
          std::ranges::count(arguments, flat.leaves[node.attributes[0]], &Term::node) > 0;
      varies_.push_back(is_argument ||
                        std::ranges::any_of(node.inputs, [&](NodeId id) { return varies_[id]; }));
    }
  }

  Graph body(std::size_t result) {
    const NodeId output = graph_.outputs[result];
    std::vector<bool> needed(output + 1);
    needed[output] = true;
    for (NodeId id = output; id >= 0; --id) {
      if (!needed[id] || is_capture(id)) continue;
      for (const NodeId input : graph_[id].inputs) needed[input] = true;
    }

    Graph body;
    std::vector<NodeId> renamed(output + 1);
    for (NodeId id = 0; id <= output; ++id) {
      if (!needed[id]) continue;
      GraphNode node = graph_[id];
      if (is_capture(id)) {
        node = {{Op::input, node.shape, {1 + position_of(id)}}, {}};
      } else if (node.op == Op::input) {
        node.attributes[0] = 0;
      }
      for (NodeId& input : node.inputs) input = renamed[input];
      renamed[id] = body.size();
      body.nodes.push_back(std::move(node));
    }
    body.outputs = {renamed[output]};
    return body;
  }

  /// Of the bodies so far.
  [[nodiscard]] Terms captures() const {
    Graph graph = graph_;
    graph.outputs = captured_;
    return instantiate(graph, leaves_);
  }

 private:
  [[nodiscard]] bool is_capture(NodeId id) const {
    const GraphNode& node = graph_[id];
    const bool costs_nothing = node.op == Op::constant || node.op == Op::fill ||
                               (node.op == Op::map && node.shape.rank == Rank::scalar);
    return !varies_[id] && graph_.facts[id].loops.empty() && !costs_nothing;
  }

  std::int64_t position_of(NodeId id) {
    const std::int64_t position = std::ranges::find(captured_, id) - captured_.begin();
    if (position == std::ssize(captured_)) captured_.push_back(id);
    return position;
  }

  Graph graph_;
  Terms leaves_;
  std::vector<bool> varies_;
  std::vector<NodeId> captured_;
};

Term make_operator(const Shape& shape, OperatorBodies bodies, const Terms& captures) {
  Digest digest = digest_of(bodies.apply);
  if (bodies.apply_adjoint) {
    const Digest second = digest_of(*bodies.apply_adjoint);
    digest.add(second.low);
    digest.add(second.high);
  }
  return make_term(
      {Op::linear_operator,
       shape,
       {std::bit_cast<std::int64_t>(digest.low), std::bit_cast<std::int64_t>(digest.high)},
       std::make_shared<const OperatorBodies>(std::move(bodies))},
      captures);
}

/// x -> after(op * before(x)), and the same for the adjoint.
Term between(const Term& op, Element element, const untyped::VectorFunction& before,
             const untyped::VectorFunction& after) {
  const auto wrapped = [&](const Term& inner) -> untyped::VectorFunction {
    return [&, inner](const Term& x) { return after(apply_operator(inner, before(x))); };
  };
  return untyped::linear_operator(element, op.rows(), op.cols(), wrapped(op),
                                  has_adjoint(op) ? wrapped(adjoint_operator(op)) : nullptr);
}

/// Factors belong to the matrix as it is stored, and an inner operator has bodies of its own.
bool is_tied_to_precision(const GraphNode& node) {
  return node.op == Op::linear_operator || node.op == Op::kernel ||
         (node.op == Op::solve &&
          static_cast<SolveTask>(node.attributes[0]) == SolveTask::solve_with_factors);
}

/// False if that cannot be done.
bool widen_body(Graph& body) {
  for (GraphNode& node : body.nodes) {
    if (is_single(node.shape.element)) node.shape.element = double_element(node.shape.element);
  }
  return std::ranges::none_of(body.nodes, is_tied_to_precision);
}

}  // namespace

Term untyped::linear_operator(Element element, std::int64_t rows, std::int64_t cols,
                              const VectorFunction& apply, const VectorFunction& apply_adjoint) {
  const Shape shape = checked_shape("linear_operator", {Rank::sparse, element, rows, cols});
  Terms arguments;
  Terms results;
  const auto add = [&](std::string_view name, const VectorFunction& function, const Shape& map) {
    const TraceResult traced = trace_function([&](const Terms& x) { return Terms{function(x[0])}; },
                                              {zeros(Rank::vector, element, map.cols, 1)});
    arguments.push_back(traced.placeholders.front());
    results.push_back(traced.outputs.front());
    if (results.back().rows() == map.rows) return;
    throw ShapeError(
        fmt::format("linear_operator: the operator is {}x{}, so {} must take {} entries to {}, but "
                    "it gives {}.",
                    rows, cols, name, map.cols, map.rows, results.back().rows()));
  };
  add("apply", apply, shape);
  if (apply_adjoint) add("apply_adjoint", apply_adjoint, shape.transposed());

  BodySplitter splitter(arguments, results);
  OperatorBodies bodies{splitter.body(0)};
  if (apply_adjoint) bodies.apply_adjoint = splitter.body(1);
  return make_operator(shape, std::move(bodies), splitter.captures());
}

bool has_adjoint(const Term& matrix) {
  return !is_operator(matrix) || matrix.node()->bodies->apply_adjoint.has_value();
}

bool rounds_to_single(const Term& matrix) {
  return is_operator(matrix) &&
         std::ranges::any_of(matrix.node()->bodies->apply.nodes,
                             [](const GraphNode& node) { return is_single(node.shape.element); });
}

void throw_operator_has_no_entries() {
  throw InputError(
      "An operator has no entries, and can only multiply vectors. Give a matrix instead.");
}

Term apply_operator(const Term& op, const Term& columns) {
  if (columns.rank() == Rank::sparse) throw_operator_has_no_entries();
  if (columns.rank() == Rank::vector) {
    Terms inputs = operands_of(op);
    inputs.insert(inputs.begin(), columns);
    return instantiate(op.node()->bodies->apply, inputs).front();
  }
  if (columns.cols() == 0) return untyped::zeros(Rank::dense, op.element(), op.rows(), 0);
  Terms products;
  for (std::int64_t j = 0; j < columns.cols(); ++j) {
    products.push_back(apply_operator(op, untyped::col(columns, untyped::integer(j))));
  }
  return untyped::hstack(products);
}

Term adjoint_operator(const Term& op) {
  const OperatorBodies& bodies = *op.node()->bodies;
  if (!bodies.apply_adjoint) {
    throw InputError(
        "adjoint: this operator has none. Make it with the arguments (rows, cols, apply, "
        "apply_adjoint).");
  }
  return make_operator(shape_of(op).transposed(), {*bodies.apply_adjoint, bodies.apply},
                       operands_of(op));
}

Term transposed_operator(const Term& op) {
  if (!is_complex_element(op.element())) return adjoint_operator(op);
  const auto conjugate = [](const Term& x) { return untyped::elementwise(Function::conj, {x}); };
  return between(adjoint_operator(op), op.element(), conjugate, conjugate);
}

Term cast_operator(const Term& op, Element element) {
  return between(
      op, element, [&](const Term& x) { return untyped::cast(x, op.element()); },
      [&](const Term& y) { return untyped::cast(y, element); });
}

Term operator_in_double(const Term& op, const std::function<Term(const Term&)>& widen) {
  const Element element = double_element(op.element());
  OperatorBodies bodies = *op.node()->bodies;
  if (!widen_body(bodies.apply) || (bodies.apply_adjoint && !widen_body(*bodies.apply_adjoint))) {
    return cast_operator(op, element);
  }
  Terms captures = operands_of(op);
  std::ranges::transform(captures, captures.begin(), widen);
  return make_operator(shape_of(op).with(element), std::move(bodies), captures);
}

}  // namespace lazysparse::detail
