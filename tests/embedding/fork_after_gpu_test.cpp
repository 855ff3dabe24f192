// cuDSS orders a matrix on OpenMP's threads, which a child of fork then lacks.
#include <doctest/doctest.h>
#include <unistd.h>

#include <lazysparse/lazysparse.hpp>

#include "tests/support/child_process.hpp"
#include "tests/support/laplacian.hpp"

namespace lazysparse::test {
namespace {

// It needs a process of its own, in which nothing else has used threads.
TEST_CASE("a child of fork computes on the CPU after factors on the GPU" * doctest::skip()) {
  const Sparse<double> A = laplacian(16);
  const Vector<double> x = random_uniform<double>(A.rows(), 1);
  const Vector<double> b = A * x;
  const auto solution = solve(A, b, {Method::cholesky});
  REQUIRE(explain(solution).text().c_str() == doctest::Contains("cudssExecute"));
  REQUIRE(norm(solution - x).value() < 1e-9);
  CHECK(succeeds(start_process([] {
    ::alarm(60);  // ends a child that hangs
    const ContextScope scope(Context::cpu({.threads = 3}));
    return sum(Vector<double>(std::vector(1'000'000, 1.0))).value() == 1'000'000;
  })));
}

}  // namespace
}  // namespace lazysparse::test
