#include "runtime/language/snapshots.hpp"

#include <algorithm>
#include <cmath>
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

/// Zero, infinity and NaN come out the same for every shape, even if they are computed from it.
bool may_hide_a_size(const Value& value, Element element) {
  if (!value.on_host) return false;
  const double size = std::abs(number_in(*value.on_host, element));
  return size == 0 || !std::isfinite(size);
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
  result.has_counted = trace.has_counted();
  return result;
}

std::vector<std::size_t> TraceResult::positions_of(const Flattened& flat) const {
  std::vector<std::size_t> positions;
  positions.reserve(flat.leaves.size());
  for (const NodePtr& leaf : flat.leaves) {
    positions.push_back(std::ranges::find(placeholders, leaf, &Term::node) - placeholders.begin());
  }
  return positions;
}

void restore_snapshots(Flattened& later, bool has_counted, const TraceResult& first,
                       const UserFunction& function) {
  // Such a trace needs its examples, which are not kept.
  if (first.depends_on_patterns) return;
  const Flattened then = flatten(first.outputs);

  const std::uint64_t began = Datum::next_id();
  const TraceResult again = trace_function(function, first.placeholders);
  const Flattened now = flatten(again.outputs);
  if (!is_same_graph(then.graph, now.graph) ||
      first.positions_of(then) != again.positions_of(now)) {
    refuse_changed_captures();
  }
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
    const bool is_one_object = now.leaves[k] == later.leaves[k];
    const bool keeps_pattern = value.pattern && value.pattern == then.values[k].pattern;
    if ((has_counted && !keeps_pattern) ||
        (!is_one_object && may_hide_a_size(value, now.leaves[k]->shape.element))) {
      refuse_changed_captures();
    }
    later.leaves[k] = then.leaves[k];
  }
}

}  // namespace lazysparse::detail
