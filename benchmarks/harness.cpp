#include "benchmarks/harness.hpp"

#include <algorithm>
#include <chrono>
#include <lazysparse/context.hpp>
#include <stdexcept>

namespace lazysparse::bench {
namespace {

/// `observe(is_timed)` follows each run.
void run_trial(benchmark::State& state, const Trial& trial, const Action& wait,
               const std::function<void(bool)>& observe) {
  const auto time = [&](const Action& action) {
    wait();
    const double seconds = seconds_of([&] {
      action();
      if (!trial.host_time_only) wait();
    });
    wait();
    return seconds;
  };
  const auto run = [&](bool is_timed) {
    const double discount = trial.discount ? time(trial.discount) : 0;
    trial.prepare();
    const double seconds = time(trial.run);
    observe(is_timed);
    return std::max(0.0, seconds - discount) / trial.operations;
  };

  for (int k = 0; k < trial.warm_ups; ++k) run(false);
  if (trial.warm_ups > 0) trial.check();
  while (state.KeepRunning()) state.SetIterationTime(run(true));
  trial.check();
}

void measure_library(benchmark::State& state, const Trial& trial) {
  const auto context = Context::current();
  Statistics before;
  Trial counted = trial;
  counted.prepare = [&] {
    trial.prepare();
    before = context.statistics();
  };
  const auto observe = [&](bool is_timed) {
    const Statistics after = context.statistics();
    // Later peaks include what the caches keep of earlier runs.
    state.counters.try_emplace("first_peak_bytes", static_cast<double>(after.peak_bytes));
    state.counters["peak_bytes"] = static_cast<double>(after.peak_bytes);
    state.counters["held_bytes"] = static_cast<double>(after.bytes_in_use);
    if (!is_timed) return;
    const auto count = [&](const char* name, std::int64_t Statistics::*field) {
      state.counters[name].value += static_cast<double>(after.*field - before.*field) /
                                    static_cast<double>(state.max_iterations * trial.operations);
    };
    count("plans", &Statistics::plans_built);
    count("symbolic", &Statistics::symbolic_runs);
    count("graphs", &Statistics::graph_launches);
  };
  const auto wait = [&] { context.synchronize(); };
  run_trial(state, counted, wait, observe);
  if (context.statistics().kernels_not_compiled > 0) {
    throw std::runtime_error("NVRTC is missing or failed, so this is not the tuned path");
  }
}

}  // namespace

Measure library_measure(benchmark::State& state) {
  return [&state](const Trial& trial) { measure_library(state, trial); };
}

Measure peer_measure(benchmark::State& state, const Action& wait) {
  return [&state, wait](Trial trial) {
    const auto ignore = [](bool) {};
    trial.warm_ups = 1;
    if (state.max_iterations > 1 || trial.discount) return run_trial(state, trial, wait, ignore);

    constexpr double too_long_to_repeat = 1;
    trial.warm_ups = 0;
    trial.prepare();
    wait();
    const double first = seconds_of([&] {
      trial.run();
      wait();
    });
    trial.check();
    if (first < too_long_to_repeat) return run_trial(state, trial, wait, ignore);
    while (state.KeepRunning()) state.SetIterationTime(first / trial.operations);
  };
}

double seconds_of(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace lazysparse::bench
