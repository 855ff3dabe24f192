#include "runtime/language/traced_function.hpp"

#include <algorithm>
#include <lazysparse/detail/tracing.hpp>

#include "compiler/footprint.hpp"
#include "runtime/language/checks.hpp"
#include "runtime/language/flatten.hpp"
#include "runtime/language/instantiate.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/trace.hpp"

namespace lazysparse::detail {
namespace {

constexpr std::size_t most_recordings = 32;
constexpr std::int64_t most_recorded_bytes = std::int64_t{64} << 20;
/// So that two shapes can take turns, however large their recordings are.
constexpr std::size_t fewest_recordings = 2;

std::int64_t bytes_made_since(std::uint64_t first_id, const std::vector<Value>& values) {
  std::int64_t bytes = 0;
  for (const Value& value : values) {
    for (const DatumPtr& datum : {DatumPtr(value.values), DatumPtr(value.pattern)}) {
      if (datum && datum->id() >= first_id) bytes += datum->bytes();
    }
  }
  return bytes;
}

/// With what a trace has checked about Indices.
Digest shapes_of(const Terms& arguments) {
  Digest digest;
  for (const Term& argument : arguments) {
    const IndexFacts& indices = argument.node()->indices;
    const Shape& shape = shape_of(argument);
    digest.add(static_cast<int>(shape.rank) << 8 | static_cast<int>(shape.element));
    digest.add(shape.rows);
    if (is_matrix_rank(shape.rank)) digest.add(shape.cols);
    if (!is_indices(shape)) continue;
    digest.add(indices.largest);
    digest.add(indices.is_permutation);
  }
  return digest;
}

/// Equal only for equal patterns, built from the same indices. Runs the sparse arguments.
Digest patterns_of(const Terms& arguments) {
  Digest digest;
  for (const Term& argument : arguments) {
    const bool indexes = is_indices(shape_of(argument));
    if (argument.rank() != Rank::sparse && !indexes) continue;
    if (argument.node()->trace_depth != Node::closed) {
      digest.add(-new_loop_number() - 1);  // not known yet, so equal to no other
    } else if (indexes) {
      digest.add(value_of(argument).values->id());
    } else if (argument.node()->op == Op::identity || argument.node()->op == Op::zeros) {
      digest.add(untyped::stored_entries(argument));
      digest.add(0);
    } else {
      digest.add(value_of(argument).pattern->id());
    }
    for (const NodePtr& indices : argument.node()->origin)
      digest.add(value_of(Term(indices)).values->id());
  }
  return digest;
}

/// A pattern that follows a view could differ between the run that counts it and the next. Nothing
/// if there is none, or inside a trace, where the views must stay references.
std::optional<Terms> with_patterns_fixed(const Terms& arguments) {
  const auto varies = [](const Term& term) {
    return term.node()->from_views == FromViews::pattern;
  };
  if (std::ranges::none_of(arguments, varies) || Trace::depth() > 0) return std::nullopt;
  Terms fixed = arguments;
  for (Term& argument : fixed) {
    if (varies(argument)) argument = with_result(argument);
  }
  return fixed;
}

GraphInput describe(const Term& argument) {
  GraphInput input{shape_of(argument), argument.node()->name, {}};
  if (argument.rank() == Rank::sparse) input.summary = known_summary(argument);
  return input;
}

}  // namespace

Terms TracedFunction::Recording::inputs_for(const Terms& arguments) const {
  Terms inputs;
  inputs.reserve(captures.size());
  for (std::size_t k = 0; k < captures.size(); ++k)
    inputs.push_back(positions[k] < arguments.size() ? arguments[positions[k]] : captures[k]);
  return inputs;
}

Terms TracedFunction::Recording::instantiate(const Terms& arguments) const {
  Terms outputs = detail::instantiate(graph, inputs_for(arguments));
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (graph[graph.outputs[k]].op == Op::transpose) outputs[k].node()->origin = origins[k];
  }
  return outputs;
}

TracedFunction::Recording TracedFunction::record(const Terms& arguments) {
  const std::uint64_t began = Datum::next_id();
  const TraceResult trace = trace_function(function_, arguments);
  Flattened flat = flatten(trace.outputs);
  if (first_) {
    restore_snapshots(flat, trace.has_counted, *first_, function_);
  } else {
    first_ = trace;
  }

  Recording recording{shapes_of(arguments), {}, {}, trace.positions_of(flat), {}};
  recording.graph = std::move(flat.graph);
  if (trace.depends_on_patterns) recording.patterns = patterns_of(arguments);
  for (const NodePtr& leaf : flat.leaves) recording.captures.emplace_back(leaf);
  for (const Term& output : trace.outputs) recording.origins.push_back(output.node()->origin);
  recording.direct = DirectCall::of(recording.graph);
  recording.bytes = (recording.direct ? 2 : 1) * heap_bytes(recording.graph) +
                    bytes_made_since(began, flat.values);
  return recording;
}

void TracedFunction::forget_oldest_recordings() {
  std::size_t count = 0;
  std::int64_t bytes = 0;
  for (const RecordingPtr& recording : recordings_) {
    bytes += recording->bytes;
    if (count == most_recordings || (count >= fewest_recordings && bytes > most_recorded_bytes))
      break;
    ++count;
  }
  recordings_.resize(count);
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
  recordings_.push_front(std::make_shared<const Recording>(record(arguments)));
  forget_oldest_recordings();
  return recordings_.front();
}

TracedFunction::RecordingPtr TracedFunction::prepare(const Terms& arguments) {
  RecordingPtr recording = find_or_record(arguments);
  if (recording->patterns && Trace::depth() > 0) {  // it becomes part of something that runs again
    for (const Term& argument : arguments) check_fixed_pattern("compile", argument);
  }
  latest_arguments_.clear();
  latest_engine_.reset();
  for (const Term& argument : arguments) {
    latest_arguments_.push_back(
        {describe(argument), argument.node(),
         argument.rank() == Rank::scalar ? host_value(argument) : std::nullopt});
    if (latest_engine_.expired()) latest_engine_ = engine_of(argument);
  }
  return recording;
}

Terms TracedFunction::apply(const Terms& arguments) {
  if (const std::optional<Terms> fixed = with_patterns_fixed(arguments)) return apply(*fixed);
  const std::lock_guard lock(mutex_);
  return prepare(arguments)->instantiate(arguments);
}

Terms TracedFunction::call(const Terms& arguments) {
  if (const std::optional<Terms> fixed = with_patterns_fixed(arguments)) return call(*fixed);
  std::unique_lock lock(mutex_);
  const RecordingPtr recording = prepare(arguments);
  std::unique_ptr<DirectCall> direct = Trace::depth() == 0 ? std::move(recording->direct) : nullptr;
  lock.unlock();
  if (direct) {
    // If this throws, later calls take the longer way.
    std::optional<Terms> results = direct->run(recording->inputs_for(arguments));
    lock.lock();
    recording->direct = std::move(direct);
    lock.unlock();
    if (results) return *std::move(results);
  }
  return untyped::assign(recording->instantiate(arguments));
}

TracedFunction::LatestCall TracedFunction::latest() {
  const std::lock_guard lock(mutex_);
  Terms arguments;
  bool lacks_a_pattern = false;
  for (const auto& [input, node, number] : latest_arguments_) {
    const NodePtr alive = node.lock();
    if (alive && alive->trace_depth == Node::closed) {
      arguments.emplace_back(alive);
    } else if (number) {
      arguments.push_back(make_value(nullptr, input.shape, {.on_host = number}));
      arguments.back().node()->name = input.name;
    } else {
      arguments.push_back(stand_in(input, latest_engine_.lock()));
      lacks_a_pattern |= input.shape.rank == Rank::sparse;
    }
  }
  return {recordings_.front()->instantiate(arguments), lacks_a_pattern};
}

namespace untyped {

std::shared_ptr<TracedFunction> compile(std::function<Terms(const Terms&)> function,
                                        const Terms& examples) {
  auto traced = std::make_shared<TracedFunction>(std::move(function));
  static_cast<void>(traced->apply(examples));
  return traced;
}

Terms call(TracedFunction& function, const Terms& arguments) { return function.call(arguments); }

}  // namespace untyped
}  // namespace lazysparse::detail
