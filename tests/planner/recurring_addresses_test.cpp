// A graph freezes addresses, so the pool must bring the same ones round again.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_FIXTURE(InFreshContext, "solves with new values soon record no more graphs" *
                                      doctest::test_suite("planner")) {
  for (const Preconditioner choice :
       {Preconditioner::jacobi, Preconditioner::chebyshev, Preconditioner::amg}) {
    CAPTURE(choice);
    Sparse<double> A = to_sparse<double>(gradient(small_side, 0.1));
    const Vector<double> b = random_uniform<double>(A.cols(), 1);
    Vector<double> x;
    std::vector<std::int64_t> replays;
    for (int run = 0; run < 26; ++run) {
      A = (run % 2 == 0 ? 2.0 : 0.5) * A;  // exactly, so that each solve does the same work
      replays.push_back(counts_of([&] {
                          x = solve(transpose(A) * A, b, {Method::cg, choice});
                        }).graph_launches);
    }
    constexpr std::ptrdiff_t settling_runs = 10;
    CHECK(std::ranges::count(replays, std::ranges::max(replays)) >=
          std::ssize(replays) - settling_runs);
  }
}

}  // namespace
}  // namespace lazysparse::test
