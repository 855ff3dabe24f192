#include "runtime/language/traced_function.hpp"

#include <algorithm>
#include <lazysparse/detail/tracing.hpp>

#include "runtime/language/flatten.hpp"
#include "runtime/language/instantiate.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/trace.hpp"

namespace lazysparse::detail {
namespace {

constexpr std::size_t most_recordings = 32;

Digest shapes_of(const Terms& arguments) {
  Digest digest;
  for (const Term& argument : arguments) Operation{Op::input, shape_of(argument)}.add_to(digest);
  return digest;
}

/// Of a value's array; 0 if it has none.
std::uint64_t array_id(const Node& node) {
  const auto lock = lock_graph();
  return node.results.empty() || !node.results.front().values ? 0
                                                              : node.results.front().values->id();
}

/// Equal only for equal patterns, built from the same indices. Runs the sparse arguments.
Digest patterns_of(const Terms& arguments) {
  Digest digest;
  for (const Term& argument : arguments) {
    if (argument.rank() != Rank::sparse) continue;
    if (argument.node()->trace_depth != Node::closed) {
      digest.add(-new_loop_number() - 1);  // not known yet, so equal to no other
    } else if (argument.node()->op == Op::identity || argument.node()->op == Op::zeros) {
      digest.add(untyped::stored_entries(argument));
      digest.add(0);
    } else {
      digest.add(value_of(argument).pattern->id());
    }
    for (const NodePtr& indices : argument.node()->origin) digest.add(array_id(*indices));
  }
  return digest;
}

GraphInput describe(const Term& argument) {
  GraphInput input{shape_of(argument), argument.node()->name, {}};
  if (argument.rank() == Rank::sparse) input.summary = facts_of(argument).summary;
  return input;
}

}  // namespace

Terms TracedFunction::Recording::instantiate(const Terms& arguments) const {
  Terms inputs = captures;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (positions[k] < arguments.size()) inputs[k] = arguments[positions[k]];
  }
  return detail::instantiate(graph, inputs);
}

TracedFunction::Recording TracedFunction::record(const Terms& arguments) {
  const std::uint64_t began = Datum::next_id();
  Trace trace;
  Terms placeholders;
  for (const Term& argument : arguments) {
    placeholders.push_back(trace.add_placeholder({Op::input, shape_of(argument)}, argument));
  }
  Flattened flat = flatten(function_(placeholders));

  Recording recording{shapes_of(arguments), {}, std::move(flat.graph), {}, {}, began};
  if (trace.depends_on_patterns()) recording.patterns = patterns_of(arguments);
  for (const NodePtr& leaf : flat.leaves) {
    recording.positions.push_back(std::ranges::find(placeholders, leaf, &Term::node) -
                                  placeholders.begin());
    recording.captures.emplace_back(leaf);
  }
  return recording;
}

/// Captures are snapshots. A later trace sees what a captured variable has been given since the
/// first; where it is clear which one that is, the first value is put back.
void TracedFunction::restore_captures(Recording& recording) const {
  if (!first_ || first_->positions != recording.positions) return;
  for (std::size_t k = 0; k < recording.captures.size(); ++k) {
    const Term& original = first_->captures[k];
    const std::uint64_t before = array_id(*original.node());
    const std::uint64_t now = array_id(*recording.captures[k].node());
    const bool was_captured = before != 0 && before < first_->began;
    const bool has_changed = now >= first_->began && now < recording.began;
    if (was_captured && has_changed && shape_of(original) == shape_of(recording.captures[k])) {
      recording.captures[k] = original;
    }
  }
}

TracedFunction::RecordingPtr TracedFunction::find_or_record(const Terms& arguments) {
  const Digest shapes = shapes_of(arguments);
  const auto found = std::ranges::find_if(recordings_, [&](const RecordingPtr& known) {
    return known->shapes == shapes &&
           (!known->patterns || known->patterns == patterns_of(arguments));
  });
  if (found != recordings_.end()) {
    recordings_.splice(recordings_.begin(), recordings_, found);
    return recordings_.front();
  }
  Recording recording = record(arguments);
  restore_captures(recording);
  recordings_.push_front(std::make_shared<const Recording>(std::move(recording)));
  if (!first_) first_ = recordings_.front();
  if (recordings_.size() > most_recordings) recordings_.pop_back();
  return recordings_.front();
}

Terms TracedFunction::apply(const Terms& arguments) {
  const std::lock_guard lock(mutex_);
  const RecordingPtr recording = find_or_record(arguments);
  latest_arguments_.clear();
  latest_engine_.reset();
  for (const Term& argument : arguments) {
    latest_arguments_.push_back(describe(argument));
    if (latest_engine_.expired()) latest_engine_ = engine_of(argument);
  }
  return recording->instantiate(arguments);
}

Terms TracedFunction::latest() {
  const std::lock_guard lock(mutex_);
  Terms placeholders;
  for (const GraphInput& argument : latest_arguments_) {
    placeholders.push_back(stand_in(argument, latest_engine_.lock()));
  }
  return recordings_.front()->instantiate(placeholders);
}

namespace untyped {

std::shared_ptr<TracedFunction> compile(std::function<Terms(const Terms&)> function,
                                        const Terms& examples) {
  auto traced = std::make_shared<TracedFunction>(std::move(function));
  static_cast<void>(traced->apply(examples));
  return traced;
}

Terms call(TracedFunction& function, const Terms& arguments) {
  Terms results = function.apply(arguments);
  assign(results);
  return results;
}

}  // namespace untyped
}  // namespace lazysparse::detail
