// Steps in their order, with the cache, the streams and the lifetimes of memory around them.
#include "runtime/execution/queued_work.hpp"
#include "runtime/execution/shortage.hpp"

namespace lazysparse::detail {
namespace {

/// False if the cache stood in for the step.
bool run_or_recall(Run& run, int region, std::size_t index) {
  if (run.is_captured) [[unlikely]]
    return capture_step(run, region, index);
  const Step& step = run.plan.program.regions[region].steps[index];
  if (!step.is_cached()) {
    run_step(run, region, index, {.operands = {}, .stream = step.stream});
    return true;
  }
  // An interned pattern may be a source of its own entry, which then would never go.
  if (const auto* intern = std::get_if<InternPattern>(&step.action)) {
    const bool is_new = run.frame.pattern(intern->of).canonical.expired();
    run_step(run, region, index, {});
    return is_new;
  }
  const ArtefactKey key = cache_key(step, run.frame);
  ArtefactCache::Results results = run.engine.artefacts.find(key);
  if (!results.empty()) {
    for (std::size_t k = 0; k < results.size(); ++k) run.frame.bind(step.writes[k], results[k]);
    return false;
  }
  run_step(run, region, index, {});
  ++(step.stage == Stage::symbolic ? run.engine.counts.symbolic_runs
                                   : run.engine.counts.numeric_runs);
  for (const SlotId id : step.writes) results.push_back(run.frame[id].owner);
  if (step.stage == Stage::numeric) {
    run.engine.artefacts.insert_values(key, std::move(results));
  } else {
    run.engine.artefacts.insert(key, std::move(results));
  }
  return true;
}

// Each stream has one event, with the stream's number. A later record only makes a wait longer.
void join_streams(Queue& queue, const Region& region) {
  for (int stream = 1; stream < region.streams; ++stream) {
    queue.record(stream, stream);
    queue.wait(0, stream);
  }
}

void run_steps(Run& run, int index, std::size_t first, std::size_t last) {
  const Region& region = run.plan.program.regions[index];
  Queue& queue = *run.engine.backend.queue;
  for (std::size_t k = first; k < last; ++k) {
    const Step& step = region.steps[k];
    for (const int other : step.waits) queue.wait(step.stream, region.steps[other].stream);
    in_step(step, [&] {
      if (run.is_watched()) [[unlikely]] {
        watch_step(run, index, k, true, [&] { return run_or_recall(run, index, k); });
      } else {
        run_or_recall(run, index, k);
      }
    });
    if (step.records_event) queue.record(step.stream, step.stream);
    if (region.replayed && k >= region.first_applied) continue;  // these may be queued again
    for (const SlotId id : step.releases) run.frame[id] = {};
  }
}

void run_on_streams(Run& run, int index) {
  const Region& region = run.plan.program.regions[index];
  Queue& queue = *run.engine.backend.queue;
  if (region.streams > 1) queue.record(0, 0);
  for (int stream = 1; stream < region.streams; ++stream) queue.wait(stream, 0);
  try {
    run_steps(run, index, region.first_applied, region.steps.size());
  } catch (...) {
    join_streams(queue, region);  // before the memory that they use returns to the pool
    throw;
  }
  join_streams(queue, region);
}

void run_applied_steps(Run& run, int index) {
  const Region& region = run.plan.program.regions[index];
  const auto steps = std::span(region.steps).subspan(region.first_applied);
  const Buffer workspace = run.frame.open_workspace(region);
  if (region.replayed && run.record == nullptr && !run.is_captured) {
    const ScalarsOnDevice scalars(run, steps);
    run.engine.backend.rows->replay(prepare_for_recording(run, index, steps),
                                    [&] { run_on_streams(run, index); });
    return;
  }
  // The pool follows the main stream, so side streams get their memory before they branch off.
  for (const Step& step : steps) {
    if (step.stream == 0) continue;
    for (const SlotId id : step.writes) in_step(step, [&] { run.frame.output({id}); });
  }
  run_on_streams(run, index);
}

}  // namespace

ArtefactKey cache_key(const Step& step, Frame& frame) {
  ArtefactKey key{step.signature};
  for (const SlotId id : step.reads) {
    const Binding& binding = frame[id];
    key.recipe.add(binding.owner != nullptr);
    if (binding.owner) {
      key.sources.push_back(binding.owner.get());
    } else {
      add_to(key.parameters, binding.on_host);
    }
  }
  return key;
}

void run_region(Run& run, int index) {
  const Region& region = run.plan.program.regions[index];
  run_steps(run, index, 0, region.first_applied);
  run_applied_steps(run, index);

  std::vector<Binding> results;
  results.reserve(region.results.size());
  for (const SlotId id : region.results) results.push_back(run.frame[id]);
  for (const Step& step : region.steps) {
    for (const SlotId id : step.writes) run.frame[id] = {};
  }
  for (std::size_t k = 0; k < results.size(); ++k) run.frame[region.results[k]] = results[k];
}

std::vector<Value> execute(Engine& engine, const Plan& plan, const std::vector<Value>& inputs,
                           PlanRecord* record) {
  const Program& program = plan.program;
  const Queue& queue = *engine.backend.queue;
  // The pool refuses it now, and not after the steps before it have taken their time and memory.
  if (const Demand& largest = plan.largest_array; largest.bytes > queue.target().memory_bytes) {
    in_step(*largest.step,
            [&] { static_cast<void>(engine.backend.pool->allocate(largest.bytes)); });
  }
  Run run{engine,
          plan,
          Frame(program, *engine.backend.pool),
          record,
          queue.has_ranges(),
          queue.capture() != 0};
  engine.sweep_artefacts();
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    run.frame.bind(program.inputs[k], inputs[k]);
    if (!run.is_captured) continue;
    engine.callers_graphs.pin(inputs[k].values);
    engine.callers_graphs.pin(inputs[k].pattern);
  }
  run_region(run, 0);
  std::vector<Value> outputs;
  outputs.reserve(program.outputs.size());
  for (const Place& place : program.outputs) outputs.push_back(run.frame.value(place));
  return outputs;
}

}  // namespace lazysparse::detail
