// Each allocation by `new` fails in turn, in runs and in the printing of plans.
#include <doctest/doctest.h>

#include <functional>
#include <lazysparse/lazysparse.hpp>
#include <new>
#include <utility>

#include "tests/host_memory/failing_new.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

/// It must give its vector back.
using Work = std::function<V(const S&, const V&)>;

/// False if the work makes no more than `k` allocations.
bool fail_allocation(std::int64_t k, const Work& work, std::int64_t& refusals) {
  const S A = S::from_csr(3, 3, {0, 2, 3, 5}, {0, 2, 1, 0, 2}, {4, 1, 5, 1, 3});
  const V u(std::vector<double>{1, 2, 3});
  V target = u;
  refuse_allocation_after(k);
  try {
    target = work(A, u);
  } catch (const OutOfMemory&) {
    ++refusals;
  } catch (const SolveError& error) {
    CHECK(error.what() == doctest::Contains("would not fit in memory"));
    ++refusals;
  } catch (const std::bad_alloc&) {
    ++refusals;
  }
  const bool has_failed = stop_refusing();
  REQUIRE(norm(target - u).value() < 1e-9);
  // The third run takes the final plan, which reads what the earlier ones noted.
  for (int run = 0; run < 3; ++run) {
    target = work(A, u);
    REQUIRE(norm(target - u).value() < 1e-9);
  }
  return has_failed;
}

void fail_allocations(int stride, const Work& work) {
  std::int64_t refusals = 0;
  bool has_failed = true;
  for (std::int64_t k = 0; has_failed; k += stride) {
    CAPTURE(k);
    Context context = Context::cpu({.threads = 1});
    const ContextScope scope(context);
    has_failed = fail_allocation(k, work, refusals);
    // The caches must not trip over operands that have died since.
    context.clear_caches();
    REQUIRE(context.statistics().bytes_in_use == 0);
  }
  CHECK(refusals > 100);
}

TEST_CASE("a product survives the failure of any allocation on the host") {
  fail_allocations(1, [](const S& A, const V& u) -> V {
    return eval(transpose(A) * A + A) * u - transpose(A) * (A * u) - A * u + u;
  });
}

TEST_CASE("a loop survives the failure of any allocation on the host") {
  fail_allocations(1, [](const S& A, const V& u) -> V {
    return repeat(3, u, [&](auto x) { return A * x - A * u + u; });
  });
}

TEST_CASE("a solve survives the failure of every seventh allocation on the host") {
  fail_allocations(7, [](const S& A, const V& u) -> V { return solve(A, A * u); });
}

TEST_CASE("a compiled function survives the failure of any allocation on the host") {
  fail_allocations(1, [](const S& A, const V& u) -> V {
    return compile([](auto M, auto x) { return M * x + x; }, A, u)(A, u) - A * u;
  });
}

TEST_CASE("each format of a plan is whole or refused, whichever allocation fails on the host") {
  const ContextScope scope(Context::cpu({.threads = 1}));
  const S A = S::from_csr(2, 2, {0, 1, 2}, {1, 0}, {4, 5});
  const Explanation plan = profile(A * A);
  for (const auto format :
       {&Explanation::text, &Explanation::json, &Explanation::dot, &Explanation::html}) {
    const std::string whole = (plan.*format)();
    std::string given;
    refuse_each_allocation(
        [&] { given = (plan.*format)(); },
        [&](bool threw) { REQUIRE(std::exchange(given, {}) == (threw ? "" : whole)); });
  }
}

}  // namespace
}  // namespace lazysparse::test
