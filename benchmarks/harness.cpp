#include "benchmarks/harness.hpp"

#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <stdexcept>

namespace lazysparse::bench {
namespace {

bool failed = false;

}  // namespace

void measure(benchmark::State& state, const Trial& trial) {
  for (int k = 0; k < trial.warm_ups; ++k) {
    trial.prepare();
    trial.run();
  }
  if (trial.warm_ups > 0) trial.check();

  const auto context = Context::current();
  const auto operations = static_cast<double>(state.max_iterations * trial.operations);
  while (state.KeepRunning()) {
    trial.prepare();
    context.synchronize();
    const Statistics before = context.statistics();
    const auto start = std::chrono::steady_clock::now();
    trial.run();
    context.synchronize();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const Statistics after = context.statistics();

    state.SetIterationTime(time.count() / trial.operations);
    state.counters["plans"].value +=
        static_cast<double>(after.plans_built - before.plans_built) / operations;
    state.counters["symbolic"].value +=
        static_cast<double>(after.symbolic_runs - before.symbolic_runs) / operations;
    state.counters["graphs"].value +=
        static_cast<double>(after.graph_launches - before.graph_launches) / operations;
  }
  trial.check();
  if (context.statistics().kernels_not_compiled > 0) {
    throw std::runtime_error("NVRTC is missing or failed, so this is not the tuned path");
  }
}

void add_benchmark(const std::string& name, benchmark::TimeUnit unit, int runs,
                   const std::function<void(benchmark::State&)>& body) {
  const auto guarded = [body](benchmark::State& state) {
    try {
      Context::current().clear_caches();  // so that a result does not depend on the filter
      body(state);
    } catch (const std::exception& error) {
      failed = true;
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->Unit(unit)
      ->Iterations(runs)
      ->UseManualTime();
}

bool any_failed() { return failed; }

bool on_gpu() { return Context::current().device() == Device::cuda; }

std::string target_label(double h100_time, const char* unit, const char* cpu_speed) {
  if (on_gpu()) return fmt::format("H100 target {:g} {}", h100_time, unit);
  return cpu_speed != nullptr ? fmt::format("target {}", cpu_speed) : "no CPU target";
}

Sparse<double> upload(const HostMatrix& A) {
  return Sparse<double>::from_csr(A.rows(), A.cols, A.offsets, A.columns, A.values);
}

}  // namespace lazysparse::bench
