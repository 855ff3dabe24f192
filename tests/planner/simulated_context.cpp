// In this program, the device under test is the simulated one.
#include <atomic>
#include <stdexcept>

#include "tests/planner/simulated_device.hpp"
#include "tests/support/context.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {

Context fresh_context(std::optional<std::int64_t> memory_limit) {
  const std::string mode = environment("LAZYSPARSE_TEST_MODE");
  detail::Target target;
  target.memory_bytes = memory_limit.value_or(target.memory_bytes);
  target.vendor_only = mode == "vendor_only";
  target.deterministic = mode == "deterministic";
  target.rewrite = mode != "unoptimised";
  if (!mode.empty() && !target.vendor_only && !target.deterministic && target.rewrite) {
    throw std::invalid_argument("LAZYSPARSE_TEST_MODE is '" + mode +
                                "', not vendor_only, deterministic or unoptimised.");
  }
  static std::atomic<unsigned> contexts = 0;
  return simulated_context(target, ++contexts);
}

Context deterministic_context() { return simulated_context({.deterministic = true}, 0); }

}  // namespace lazysparse::test
