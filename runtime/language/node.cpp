#include "runtime/language/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <lazysparse/errors.hpp>
#include <utility>

#include "runtime/engine.hpp"
#include "runtime/language/linear_operator.hpp"

namespace lazysparse::detail {
namespace {

constinit std::mutex graph_mutex;

/// The nodes that the outermost destructor on this thread has yet to let go.
thread_local std::vector<NodePtr>* orphans = nullptr;

FromViews from_views_through(const Node& node) {
  FromViews most = FromViews::nothing;
  for (const NodePtr& input : node.inputs) most = std::max(most, input->from_views);
  if (most == FromViews::nothing) return most;
  if (node.shape.rank != Rank::sparse) return FromViews::values;
  if (node.op == Op::sparse || node.op == Op::loop_result) return FromViews::pattern;
  if (node.op == Op::masked) return std::max(node.inputs.back()->from_views, FromViews::values);
  return most;
}

}  // namespace

void check_same_device(const Engine& first, const Engine& second) {
  if (&first == &second) return;
  const std::string here = first.backend.queue->location();
  const std::string there = second.backend.queue->location();
  if (here == there) return;
  throw DeviceError(fmt::format(
      "One operand is on {} and another on {}. Copy one of them with .to(context).", here, there));
}

// In a loop, since recursion down a long chain would overflow the stack.
Node::~Node() {
  if (inputs.empty()) return;
  if (orphans != nullptr) {
    try {
      for (NodePtr& input : inputs) orphans->push_back(std::move(input));
    } catch (const std::bad_alloc&) {
      inputs.clear();  // by one level of recursion, which frees memory for the next
    }
    return;
  }
  orphans = &inputs;
  while (!inputs.empty()) {
    const NodePtr last = std::move(inputs.back());
    inputs.pop_back();
  }
  orphans = nullptr;
}

std::unique_lock<std::mutex> lock_graph() { return std::unique_lock(graph_mutex); }

bool is_factory(const Node& node) {
  if (!node.results.empty()) return false;
  if (node.op != Op::fill) {
    return node.op == Op::constant || node.op == Op::identity || node.op == Op::zeros;
  }
  const Node& scalar = *node.inputs.front();
  return scalar.op == Op::constant || (!scalar.results.empty() && scalar.results.front().on_host);
}

std::optional<HostScalar> host_value(const Term& term) {
  const auto lock = lock_graph();
  const Node& node = *term.node();
  if (node.op == Op::constant) return host_scalar(node.shape.element, node.attributes[0]);
  return node.results.empty() ? std::nullopt : node.results.front().on_host;
}

Term make_term(const Operation& operation, const Terms& operands) {
  auto node = std::make_shared<Node>(operation);
  node->inputs.reserve(operands.size());
  const auto lock = lock_graph();
  for (const Term& operand : operands) {
    if (is_operator(operand) && operation.op != Op::solve && operation.op != Op::linear_operator) {
      throw_operator_has_no_entries();
    }
    const NodePtr& input = operand.node();
    if (!node->engine) node->engine = input->engine;
    if (input->engine) check_same_device(*node->engine, *input->engine);
    node->trace_depth = std::min(node->trace_depth, input->trace_depth);
    node->inputs.push_back(input);
  }
  node->from_views = from_views_through(*node);
  if (operation.op == Op::triplets) node->origin = {node->inputs[0], node->inputs[1]};
  return Term(std::move(node));
}

Term make_value(std::shared_ptr<Engine> engine, const Shape& shape, Value value) {
  auto node = std::make_shared<Node>(Operation{Op::input, shape});
  node->engine = std::move(engine);
  node->results.push_back(std::move(value));
  return Term(std::move(node));
}

Term make_placeholder(const Operation& operation, std::shared_ptr<Engine> engine, int depth) {
  auto node = std::make_shared<Node>(operation);
  node->engine = std::move(engine);
  node->is_placeholder = true;
  node->trace_depth = depth;
  return Term(std::move(node));
}

Summary known_summary(const Term& matrix) {
  const auto lock = lock_graph();
  const Node& node = *matrix.node();
  if (!node.results.empty()) return node.results.front().pattern->summary;
  if (node.window_pattern) return node.window_pattern->summary;
  if (node.is_placeholder) return node.expected;
  if (node.op == Op::identity || node.op == Op::diag) return diagonal_summary(node.shape.rows);
  return typical_summary(node.shape.rows, node.shape.cols);
}

std::shared_ptr<Engine> engine_of(const Term& term) {
  const auto lock = lock_graph();
  return term.node()->engine;
}

Term copy_of_root(const Term& term) {
  if (term.node()->is_placeholder) return term;  // its address is its identity
  const auto lock = lock_graph();
  return Term(std::make_shared<Node>(*term.node()));
}

Terms operands_of(const Term& term) {
  const auto lock = lock_graph();
  Terms operands;
  for (const NodePtr& input : term.node()->inputs) operands.emplace_back(input);
  return operands;
}

namespace untyped {

Rank Term::rank() const { return node_->shape.rank; }
Element Term::element() const { return node_->shape.element; }
std::int64_t Term::rows() const { return node_->shape.rows; }
std::int64_t Term::cols() const { return node_->shape.cols; }

Term named(const Term& term, std::string_view name) {
  Term copy = copy_of_root(term);
  copy.node()->name = name;
  return copy;
}

Context context_of(const Term& term) {
  std::shared_ptr<Engine> engine = engine_of(term);
  return engine ? Access::context(std::move(engine)) : Context::current();
}

}  // namespace untyped
}  // namespace lazysparse::detail
