// One run of a plan: what its parts share.
#pragma once

#include "runtime/engine.hpp"
#include "runtime/execution/frame.hpp"
#include "runtime/execution/plan.hpp"

namespace lazysparse::detail {

struct Run {
  Engine& engine;
  const Plan& plan;
  Frame frame;
};

/// Queues the plan on an engine that is locked, and gives its outputs.
[[nodiscard]] std::vector<Value> execute(Engine& engine, const Plan& plan,
                                         const std::vector<Value>& inputs);

/// Afterwards only the region's results are bound.
void run_region(Run& run, int index);

/// Does the step's work, without asking the cache. A fused step takes its stream, guard and forward
/// from `launch`.
void run_step(Run& run, int region, std::size_t step, RowLaunch launch);

void run_loop(Run& run, const Loop& loop);

}  // namespace lazysparse::detail
