#include "compiler/passes/schedule_streams.hpp"

#include <algorithm>
#include <span>

#include "compiler/step_order.hpp"

namespace lazysparse::detail {
namespace {

/// The pool and the vendor handles are ordered on the main stream. So a step that leaves it must
/// be one of our own, with results whose sizes are known before the plan starts. Nor may it write
/// to a state that it shares with other steps, as SpMV does.
bool can_leave_main_stream(const Step& step, const Program& program) {
  const auto is_sized = [&](SlotId id) { return program.slots[id].extent.is_known(); };
  return !step.is_cached() && std::holds_alternative<Fused>(step.action) &&
         std::ranges::all_of(step.writes, is_sized);
}

/// Cached steps mostly do not run, and solves and loops hold up the host.
bool is_worth_overlapping(const Step& step) {
  return !step.is_cached() && can_be_cached(step.action);
}

}  // namespace

Ruling is_worth_replaying(const Region& region, const Target& target) {
  constexpr std::size_t fewest_launches = 3;
  constexpr std::size_t most_launches = 4096;
  const auto no = [](std::string_view reason) {
    return Ruling{false, {"replay", "a launch for each step", "one CUDA graph", reason}};
  };
  const auto steps = std::span(region.steps).subspan(region.first_applied);
  if (!target.is_gpu() || steps.size() < fewest_launches) return {};
  if (steps.size() > most_launches) return no("a graph takes memory for each of the many steps");
  if (!std::ranges::all_of(steps, [](const Step& step) { return can_be_recorded(step.action); })) {
    return no("a step needs the host, or a buffer that it sizes only as it runs");
  }
  if (std::ranges::any_of(steps, [](const Step& step) {
        return std::holds_alternative<CallKernel>(step.action);
      })) {
    return no("your kernel is called in each run");
  }
  if (target.lean) return no("an earlier run ran out of memory");
  if (!target.repeated) return no("they have yet to repeat");
  return {true,
          {"replay", "one CUDA graph", "a launch for each step",
           "the expression keeps running, and one launch costs the host less"}};
}

void schedule_streams(Program& program) {
  if (!program.target.is_gpu()) return;
  Region& region = program.regions.front();
  region.first_applied =
      std::ranges::find_if_not(region.steps, &Step::is_cached) - region.steps.begin();
  region.replayed = is_worth_replaying(region, program.target).yes;
  std::vector<int> writers(program.slots.size(), -1);
  std::vector<Clock> clocks(region.first_applied);
  Clock last;

  for (Step& step : std::span(region.steps).subspan(region.first_applied)) {
    const int index = static_cast<int>(clocks.size());
    Clock needed;
    for (const SlotId id : step.reads) {
      if (writers[id] >= 0) needed.advance(clocks[writers[id]]);
    }
    const auto follows = [&](int stream) { return needed.latest[stream] == last.latest[stream]; };
    if (can_leave_main_stream(step, program) && !follows(0) &&
        is_worth_overlapping(region.steps[last.latest[0]])) {
      for (int stream = most_streams - 1; stream > 0; --stream) {
        if (follows(stream) && (step.stream == 0 || last.latest[step.stream] < 0)) {
          step.stream = stream;
        }
      }
    }

    Clock clock = last.latest[step.stream] < 0 ? Clock() : clocks[last.latest[step.stream]];
    while (!clock.includes(needed)) {
      int latest = -1;  // waiting for the latest may make the others needless
      for (int stream = 0; stream < most_streams; ++stream) {
        if (needed.latest[stream] > clock.latest[stream]) {
          latest = std::max(latest, needed.latest[stream]);
        }
      }
      step.waits.push_back(latest);
      region.steps[latest].records_event = true;
      clock.advance(clocks[latest]);
    }
    clock.latest[step.stream] = last.latest[step.stream] = index;
    clocks.push_back(clock);
    for (const SlotId id : step.writes) writers[id] = index;
    region.streams = std::max(region.streams, step.stream + 1);
  }
}

}  // namespace lazysparse::detail
