// How every benchmark is warmed up, checked and timed.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>

namespace lazysparse::bench {

using Action = std::function<void()>;

struct Trial {
  /// Before each run, untimed: puts that run's data on the device.
  Action prepare = [] {};
  Action run;
  /// Throws if the latest result is wrong. Called before the timed runs and after them.
  Action check;
  /// The part of `run` that does not count. It is timed by itself, and its time is taken off.
  Action discount = {};
  /// How often `run` does the operation. Times are given for one.
  int operations = 1;
  /// A plan has its final form by its third run.
  int warm_ups = 3;
  /// Stops the clock when the work is queued, rather than when the device is idle.
  bool host_time_only = false;
};

/// Times a trial on a contestant's device, and adds the counters that the contestant has.
using Measure = std::function<void(const Trial&)>;

/// In the current context. Also reports its memory, and the plans built and the pattern steps run
/// per operation, which show what was reused.
Measure library_measure(benchmark::State& state);

/// `wait` returns when the peer's device is idle. A peer has no plans, so one warm-up is enough.
/// If only one run is to be timed and the warm-up takes over a second, that is the run.
Measure peer_measure(
    benchmark::State& state, const Action& wait = [] {});

double seconds_of(const Action& action);

}  // namespace lazysparse::bench
