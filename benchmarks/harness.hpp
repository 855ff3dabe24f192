// How every benchmark is warmed up, checked and timed.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <lazysparse/values.hpp>
#include <string>

#include "benchmarks/host_matrix.hpp"

namespace lazysparse::bench {

struct Trial {
  /// Before each run, untimed: puts that run's data on the device.
  std::function<void()> prepare = [] {};
  /// Timed until the device is idle.
  std::function<void()> run;
  /// Throws if the latest result is wrong. Called before the timed runs and after them.
  std::function<void()> check;
  /// How often `run` does the operation. Times are given for one.
  int operations = 1;
  /// A plan has its final form by its third run.
  int warm_ups = 3;
};

/// Also reports the plans built and the pattern steps run per operation, which show what was
/// reused.
void measure(benchmark::State& state, const Trial& trial);

/// A fixed, small number of runs is timed, since preparing one can take far longer than the run.
void add_benchmark(const std::string& name, benchmark::TimeUnit unit, int runs,
                   const std::function<void(benchmark::State&)>& body);

/// Whether any benchmark threw.
bool any_failed();

bool on_gpu();

/// The goal for the current device: a time on an H100, or a speed against the peers on the CPU.
std::string target_label(double h100_time, const char* unit, const char* cpu_speed = nullptr);

Sparse<double> upload(const HostMatrix& A);

}  // namespace lazysparse::bench
