// What a piece of work adds to the counts of the current context.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <lazysparse/context.hpp>

#include "tests/support/context.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {

inline bool is_gpu_in_mode(std::string_view mode) {
  return Context::current().device() == Device::cuda && environment("LAZYSPARSE_TEST_MODE") == mode;
}
inline bool is_deterministic_mode() { return is_gpu_in_mode("deterministic"); }
inline bool is_vendor_only_mode() { return is_gpu_in_mode("vendor_only"); }

/// A fixture whose counts and caches owe nothing to other tests.
struct InFreshContext {
  ~InFreshContext() { CHECK(Context::current().statistics().kernels_not_compiled == 0); }

  ContextScope scope{fresh_context()};
};

inline Statistics counts_of(const std::function<void()>& work) {
  const Statistics before = Context::current().statistics();
  work();
  const Statistics after = Context::current().statistics();
  return {.plans_built = after.plans_built - before.plans_built,
          .symbolic_runs = after.symbolic_runs - before.symbolic_runs,
          .numeric_runs = after.numeric_runs - before.numeric_runs,
          .device_allocations = after.device_allocations - before.device_allocations,
          .bytes_in_use = after.bytes_in_use - before.bytes_in_use,
          .peak_bytes = after.peak_bytes - before.peak_bytes,
          .kernels_compiled = after.kernels_compiled - before.kernels_compiled,
          .graph_launches = after.graph_launches - before.graph_launches};
}

/// The counts of several rounds of work, once plans and the memory pool have had time to settle.
inline Statistics steady_counts_of(const std::function<void()>& round) {
  const auto rounds = [&] {
    for (int k = 0; k < 5; ++k) round();
  };
  rounds();
  return counts_of(rounds);
}

}  // namespace lazysparse::test
