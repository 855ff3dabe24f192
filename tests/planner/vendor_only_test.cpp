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

TEST_CASE("beside deterministic, vendor-only says why a sparse product takes our kernel" *
          doctest::test_suite("planner")) {
  const ContextScope scope(simulated_context({.vendor_only = true, .deterministic = true}, 0));
  const auto A = to_sparse<double>(dirichlet_poisson(4));
  CHECK(contains(explain(A * A).text(), "its sums repeat bit for bit"));
}

TEST_CASE("a vendor-only plan goes by the likely entries of a result, not by their bound" *
          doctest::test_suite("planner")) {
  const ContextScope scope(simulated_context({.vendor_only = true}, 0));
  // A full row and a full column bound the entries only by the size squared, beyond 32 bits.
  Triplets entries = one_long_row(60'000);
  entries.cols = entries.rows;
  const auto row = to_sparse<double>(entries);
  const Sparse<double> arrow = row + transpose(row);
  const std::string plan = explain(abs(arrow + row) * Vector<double>::zeros(row.cols())).text();
  CHECK(contains(plan, "cusparseSpMV on COO"));
  CHECK_FALSE(contains(plan, "our balanced kernel"));
}

}  // namespace
}  // namespace lazysparse::test
