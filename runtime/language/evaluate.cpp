// Running terms: flatten, find the plan, execute it, and only then give the nodes their results.
#include "runtime/language/evaluate.hpp"

#include <algorithm>
#include <lazysparse/errors.hpp>
#include <utility>

#include "runtime/execution/plan_cache.hpp"
#include "runtime/execution/profiler.hpp"
#include "runtime/execution/run.hpp"
#include "runtime/language/flatten.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/linear_operator.hpp"
#include "runtime/language/plan_log.hpp"
#include "runtime/language/trace.hpp"
#include "runtime/language/transfer.hpp"
#include "runtime/views/window.hpp"

namespace lazysparse::detail {
namespace {

void commit(const Terms& roots, const Flattened& flat, const std::shared_ptr<Engine>& engine,
            const std::vector<Value>& outputs) {
  std::vector<std::vector<NodePtr>> operands;  // let go after the lock, as that may take long
  operands.reserve(roots.size() + flat.loops.size());
  const auto lock = lock_graph();
  auto next = outputs.begin();
  const auto give = [&](Node& node, std::size_t count) {
    const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(count));
    if (!node.results.empty()) return;  // another thread was quicker
    node.results.assign(first, next);
    node.engine = engine;
    if (node.from_views != FromViews::nothing) {  // then it is a copy, and not yet shared
      node.from_views = FromViews::nothing;
      node.window.reset();
    }
    operands.push_back(std::exchange(node.inputs, {}));
  };
  for (const Term& root : roots) give(*root.node(), 1);
  for (const auto& loop : flat.loops) {
    give(*loop.node, LoopInputs(flat.graph[loop.id].inputs.size()).size);
  }
}

/// A new plan would have kernels to load and pattern work to wait for.
std::vector<Value> capture_plan(Engine& engine, const BoundGraph& bound) {
  const std::shared_ptr<const Plan> plan = engine.plans->latest_plan_for(bound);
  if (!plan) refuse_capture("this expression has not run yet. Run it once before the capture");
  return execute(engine, *plan, bound.values);
}

/// What it reads cannot be copied, and is ordered only with the stream of its own context.
[[noreturn]] void throw_kernel_of_other_context() {
  throw DeviceError(
      "A kernel_operator runs only in its own context, but this expression is in another. Copy the "
      "other operands with .to(context), or make the operator with {.context}.");
}

void copy_what_is_borrowed(Engine& engine, std::vector<Value>& outputs) {
  for (Value& output : outputs) {
    if (output.values && output.values->is_borrowed()) {
      output.values = copy_of(engine, output.values->items);
    }
  }
}

/// Gives the terms that hold the results. In a capture, those are copies, since the roots would
/// keep results that are not there yet.
Terms run(Terms roots) {
  for (const Term& root : roots) {
    if (root.node()->trace_depth != Node::closed) throw_traced_value_escaped();
    if (is_operator(root)) throw_operator_has_no_entries();
  }
  Flattened flat = flatten(roots);
  const std::shared_ptr<Engine> engine = flat.engine();
  bool reads_views = false;
  for (std::size_t k = 0; k < flat.leaves.size(); ++k) {
    if (flat.leaves[k]->is_placeholder) throw_traced_value_escaped();
    if (const std::shared_ptr<Window>& window = flat.leaves[k]->window) {
      flat.values[k].values = window->read();
      reads_views = true;
    }
    if (flat.homes[k]) check_computed(flat.values[k], *flat.homes[k]);
    if (flat.homes[k] && flat.homes[k] != engine) {
      if (is_kernel_state(*flat.leaves[k])) throw_kernel_of_other_context();
      flat.bind(k, transfer(flat.values[k], *flat.homes[k], *engine));
    }
  }

  if (reads_views) flat.note_copied_views(*engine, engine->target.device);

  std::vector<Value> outputs;
  if (flat.graph.nodes.size() == flat.leaves.size()) {  // views, or the results of a past loop
    for (const NodeId output : flat.graph.outputs) outputs.push_back(flat.values[output]);
  } else {
    if (roots.front().node()->op == Op::pattern) flat.loops.clear();  // they supply only values
    flat.add_loop_outputs();
    outputs = plan_and_execute(*engine, flat);
  }
  // Only here: the plans inside a solver may pass the caller's array on among themselves.
  if (reads_views) copy_what_is_borrowed(*engine, outputs);
  if (engine->capture() != 0) {
    std::ranges::transform(roots, roots.begin(), copy_of_root);
    flat.loops.clear();
  }
  commit(roots, flat, engine, outputs);
  return roots;
}

}  // namespace

std::vector<Value> plan_and_execute(Engine& engine, BoundGraph& bound) {
  const EngineLock lock(engine);
  if (engine.backend.queue->capture() != 0) return capture_plan(engine, bound);
  bound.in_solver = engine.running_solves > 0;
  const std::int64_t built = engine.counts.plans_built;
  const auto run_plan = [&](const std::shared_ptr<const Plan>& plan) {
    if (plan->number > built) log_plan(engine, bound, *plan);
    if (Profiler* profiler = Profiler::of(engine)) [[unlikely]]
      return profiler->execute(plan, bound);
    return execute(engine, *plan, bound.values);
  };
  try {
    return run_plan(engine.plans->plan_for(bound));
  } catch (const OutOfMemory&) {
    const std::shared_ptr<const Plan> leaner = engine.plans->leaner_plan_for(bound);
    if (!leaner) throw;
    return run_plan(leaner);
  }
}

Term untyped::with_result(const Term& term) {
  const Node& node = *term.node();
  auto lock = lock_graph();
  const bool has_run = !node.results.empty();
  const bool keeps_none = is_factory(node) || node.from_views != FromViews::nothing;
  lock.unlock();
  if (!has_run) return run({keeps_none ? copy_of_root(term) : term}).front();
  if (node.engine) check_computed(node.results.front(), *node.engine);
  return term;
}

Value value_of(const Term& term) { return with_result(term).node()->results.front(); }

namespace untyped {

Terms evaluate(Terms terms) {
  Terms pending;
  std::vector<Term*> places;
  {
    const auto lock = lock_graph();
    for (Term& term : terms) {
      const Node& node = *term.node();
      if (!node.results.empty() || is_factory(node)) continue;
      if (node.from_views != FromViews::nothing) term = Term(std::make_shared<Node>(node));
      pending.push_back(term);
      places.push_back(&term);
    }
  }
  if (pending.empty()) return terms;
  const Terms done = run(std::move(pending));
  for (std::size_t k = 0; k < done.size(); ++k) *places[k] = done[k];
  return terms;
}

Terms assign(Terms terms) { return Trace::depth() == 0 ? evaluate(std::move(terms)) : terms; }

Term assign(const Term& term) { return assign(Terms{term}).front(); }

}  // namespace untyped
}  // namespace lazysparse::detail
