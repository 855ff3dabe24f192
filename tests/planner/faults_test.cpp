// Each allocation on the simulated GPU fails in turn, and then each kernel and copy.
#include "tests/conformance/faults.hpp"
#include "tests/planner/simulated_device.hpp"

namespace lazysparse::test {
namespace {

Context faulty_context(Countdown& countdown) {
  const auto queue =
      simulated_queue({.device = Device::cuda}, static_cast<unsigned>(countdown.successes));
  queue->has_room = [&] { return countdown.has_room(); };
  queue->before_call = [&] {
    if (countdown.call_fails()) throw DeviceError("injected");
  };
  return simulated_context(queue, {});
}

TEST_SUITE("planner") {
  TEST_CASE("after a fault at any point, nothing is lost and the context gives the right answer") {
    const Triplets a = dirichlet_poisson(4);
    const Reference u = whole_numbers<double>(a.cols);
    SUBCASE("pattern work") {
      check_every_fault(faulty_context, a, (transpose(a) * a + a) * u,
                        [](auto A, auto x) { return eval(transpose(A) * A + A) * x; });
    }
    SUBCASE("side streams and a loop") {
      check_every_fault(faulty_context, a, a * (a * u) + sum(u) * u + (a * u), [](auto A, auto x) {
        return repeat(2, x, [&](auto y) { return A * y; }) + sum(x) * x + transpose(A) * x;
      });
    }
    SUBCASE("factors") {
      check_every_fault(faulty_context, a, u,
                        [](auto A, auto x) { return solve(A, A * x, {Method::lu}); });
    }
    SUBCASE("an iteration with a preconditioner") {
      check_every_fault(faulty_context, a, u, [](auto A, auto x) {
        return solve(A, A * x, {Method::cg, Preconditioner::ic});
      });
    }
    SUBCASE("least squares") {
      check_every_fault(faulty_context, a, u, [](auto A, auto x) { return lstsq(A, A * x); });
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
