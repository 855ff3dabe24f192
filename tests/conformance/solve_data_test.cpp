// The public matrices, with no options.
#include "tests/conformance/systems.hpp"
#include "tests/support/data.hpp"

namespace lazysparse::test {
namespace {

template <class T>
Vector<T> sawtooth(Index size, Index period) {
  return to_vector<T>(tabulate(size, [&](Index i) {
    return 1 + static_cast<double>(i % period) / static_cast<double>(period);
  }));
}

template <class T>
void check_against(const Expected& expected) {
  const auto A = read_sparse<T>(data_folder() / expected.file);
  const Vector<T> y = sawtooth<T>(A.rows(), 5);
  const auto check_norm = [&](const SolveResult<Vector<T>>& result, double wanted) {
    CAPTURE(result.report);
    CHECK(result.report.converged);
    const double by_tolerance = result.report.iterations > 0 ? 1e-10 : 1e-15;
    const double allowed = std::min(10 * by_tolerance * *expected.cond2, 1e-6);
    CHECK(std::abs(norm(result.x).value() - wanted) <= allowed * wanted);
  };
  if (expected.norm_solve) check_norm(try_solve(A, y), *expected.norm_solve);
  if (expected.norm_lstsq && *expected.cond2 < 1e15)
    check_norm(try_lstsq(A, y), *expected.norm_lstsq);

  if (expected.kind == "singular") {
    const Vector<T> x = sawtooth<T>(A.cols(), 7);
    const Vector<T> inside = A * x;
    const Vector<T> found = solve(A, inside);
    CHECK(norm(inside - A * found).value() <= 1e-10 * norm(inside).value());
    CHECK(norm(found).value() <= 1.001 * norm(x).value());
    CHECK_ERROR(SolveError, "singular", eval(solve(A, y + random_uniform<T>(A.rows(), 1))));
  } else if (A.rows() > A.cols()) {
    const Vector<T> b = transpose(A) * y;
    const Vector<T> x = solve(transpose(A) * A, b);
    CHECK(norm(b - transpose(A) * (A * x)).value() <= 1e-10 * norm(b).value());
  }
}

TEST_CASE("every public matrix is solved as in SciPy, or refused if there is no solution" *
          doctest::test_suite("data")) {
  for (const Expected& expected : read_expected()) {
    CAPTURE(expected.file);
    if (expected.kind == "invalid") continue;
    if (expected.field == "complex") {
      check_against<std::complex<double>>(expected);
    } else {
      check_against<double>(expected);
    }
  }
}

TEST_CASE("normal equations that a shifted factorisation narrowly misses are still solved" *
          doctest::test_suite("data")) {
  const auto A = read_sparse<double>(data_folder() / "matrices" / "bayer10.mtx");
  const Vector<double> b = transpose(A) * row_sums(A);
  const Vector<double> x = solve(transpose(A) * A, b);
  CHECK(norm(b - transpose(A) * (A * x)).value() <= 1e-10 * norm(b).value());
}

}  // namespace
}  // namespace lazysparse::test
