// Everyday assignments, which nvcc must take without a warning.
#include <doctest/doctest.h>

#include <lazysparse/lazysparse.hpp>

namespace lazysparse::test {
namespace {

TEST_CASE("variables of expressions and results take assignments in a CUDA file") {
  const Vector<double> b{2, 4};
  SparseExpr<double> A = identity<double>(2);
  auto result = try_solve(A, b);
  A = A + A;
  result = try_solve(A, b);
  CHECK(sum(result.x).value() == doctest::Approx(3));
}

}  // namespace
}  // namespace lazysparse::test
