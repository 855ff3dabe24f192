// A process that forks, as Python's multiprocessing does, leaves its OpenMP threads behind.
#include <doctest/doctest.h>
#include <unistd.h>

#include <lazysparse/lazysparse.hpp>

#include "tests/support/child_process.hpp"
#include "tests/support/laplacian.hpp"

namespace lazysparse::test {
namespace {

bool solves_on_a_team() {
  const ContextScope scope(Context::cpu({.threads = 3}));
  const Sparse<double> A = laplacian(16);
  const Vector<double> x = random_uniform<double>(A.rows(), 1);
  return norm(solve(A, A * x, {Method::cholesky}) - x).value() < 1e-9;
}

TEST_CASE("a child of fork computes as its parent did") {
  REQUIRE(solves_on_a_team());
  const pid_t child = start_process([] {
    ::alarm(300);  // ends a child that hangs
    return solves_on_a_team();
  });
  CHECK(succeeds(child));
  CHECK(solves_on_a_team());
}

}  // namespace
}  // namespace lazysparse::test
