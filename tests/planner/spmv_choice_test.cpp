#include <doctest/doctest.h>

#include <lazysparse/lazysparse.hpp>

#include "tests/conformance/patterns.hpp"
#include "tests/conformance/transfer.hpp"
#include "tests/planner/simulated_device.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE("beside deterministic, vendor-only leaves A * x to our kernel" *
          doctest::test_suite("planner")) {
  for (const bool deterministic : {false, true}) {
    CAPTURE(deterministic);
    const ContextScope scope(
        simulated_context({.vendor_only = true, .deterministic = deterministic}, 0));
    const auto A = to_sparse<double>(dirichlet_poisson(4));
    const std::string plan = explain(A * Vector<double>::zeros(A.cols())).text();
    CHECK(contains(plan, "cusparseSpMV on COO") == !deterministic);
    CHECK(contains(plan, "our balanced kernel") == deterministic);
  }
}

}  // namespace
}  // namespace lazysparse::test
