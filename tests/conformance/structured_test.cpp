// Diagonal, triangular and tridiagonal systems, with one right-hand side and with many.
#include <cmath>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

const SolveOptions by_bands{.method = Method::tridiagonal};

Triplets constant_bands(Index size, Complex left, Complex middle, Complex right) {
  Triplets a = diagonal_of(size, [&](Index) { return middle; });
  for (Index row = 1; row < size; ++row) {
    add_entry(a, row, row - 1, left);
    add_entry(a, row - 1, row, right);
  }
  return a;
}

template <class T>
void check_solves_block(const Triplets& a, Index columns, const SolveOptions& options) {
  CAPTURE(a.rows);
  CAPTURE(columns);
  const Reference x = whole_numbers<T>(a.rows, columns);
  const auto [found, report] = try_solve(to_sparse<T>(a), to_dense<T>(a * x), options);
  CHECK(report.converged);
  CHECK(report.attempts.back().method == options.method);
  CHECK_MATCHES(found, x, 100 * epsilon<T>);
}

TEST_CASE_TEMPLATE("substitution takes many right-hand sides", T, ALL_TYPES) {
  Triplets lower = diagonal_of(300, [](Index row) { return static_cast<double>(4 + row % 3); });
  const Triplets diagonal = lower;
  for (Index row = 1; row < lower.rows; ++row) {
    add_entry(lower, row, row - 1, unit<T>);
    add_entry(lower, row, row / 2, -1);
  }
  for (const Triplets& a : {diagonal, lower, transpose(lower)}) {
    for (const Index columns : {1, 2, 37}) {
      check_solves_block<T>(a, columns, {.method = Method::triangular});
    }
  }
}

TEST_CASE_TEMPLATE("tridiagonal systems of any size are solved", T, ALL_TYPES) {
  for (const Index size : {1, 2, 3, 4, 65, 2500}) {
    const Triplets a = constant_bands(size, -unit<T>, 4, 2);
    CHECK(methods_of(checked_solve<T>(a, by_bands)) == "tridiagonal");
    check_solves_block<T>(a, 5, by_bands);
  }
}

TEST_CASE_TEMPLATE("tridiagonal systems with zero or tiny diagonals are solved", T, ALL_TYPES) {
  for (const Index size : {2, 4, 70, 2500}) {
    for (const double middle : {0.0, 0x1p-40}) {
      CAPTURE(size);
      CAPTURE(middle);
      const Triplets a = constant_bands(size, unit<T>, middle, -1);
      CHECK(methods_of(checked_solve<T>(a, by_bands)) == "tridiagonal");
    }
  }
}

TEST_CASE_TEMPLATE("tridiagonal systems take many right-hand sides", T, ALL_TYPES) {
  // With a zero diagonal, rows must be exchanged.
  for (const double middle : {4.0, 0.0}) {
    CAPTURE(middle);
    check_solves_block<T>(constant_bands(70, unit<T>, middle, -1), 33, by_bands);
  }
}

TEST_CASE("a tridiagonal system that needs more than local pivoting is solved") {
  // Each block along the diagonal whose size leaves 2 when divided by 3 is singular.
  checked_solve<double>(constant_bands(2500, -1, 1, -1), {});
}

TEST_CASE("a tridiagonal solve does not depend on the scale of the rows") {
  const Index size = 200;
  const Triplets scales = diagonal_of(
      size, [](Index row) { return std::ldexp(1.0, static_cast<int>(row * 37 % 11 - 5) * 40); });
  const Triplets a = scales * constant_bands(size, 1, 4, -2);
  const Reference x = whole_numbers<double>(size);
  CHECK_MATCHES(solve(to_sparse<double>(a), to_vector<double>(a * x), by_bands), x, 1e-14);
}

TEST_CASE("the values decide whether a matrix is tridiagonal") {
  Triplets a = constant_bands(6, 1, 4, 2);
  add_entry(a, 5, 0, 0);
  checked_solve<double>(a, by_bands);
  const Reference x = whole_numbers<double>(6);
  const auto b = to_vector<double>(a * x);
  CHECK_MATCHES(solve(dense(to_sparse<double>(a)), b, by_bands), x, 1e-14);
  add_entry(a, 5, 0, 1e-200);
  CHECK_ERROR(SolveError, "not tridiagonal", eval(solve(to_sparse<double>(a), b, by_bands)));
}

TEST_CASE_TEMPLATE("a singular tridiagonal system with no solution is refused", T, ALL_TYPES) {
  for (const Index size : {2, 3, 100}) {
    CAPTURE(size);
    Triplets a{size, size};
    for (Index row = 1; row < size; ++row) {
      const double weight = 1 / static_cast<double>(row + 2);
      add_entry(a, row, row, weight);
      add_entry(a, row - 1, row - 1, weight);
      add_entry(a, row, row - 1, -weight);
      add_entry(a, row - 1, row, -weight);
    }
    const auto b = to_vector<T>(tabulate(size, [](Index) { return 1; }));
    CHECK_ERROR(SolveError, "singular", eval(solve(to_sparse<T>(a), b, by_bands)));
  }
}

TEST_CASE_FIXTURE(InFreshContext, "tridiagonal factors are kept for the values") {
  const Triplets a = constant_bands(50, 1, 4, 2);
  auto A = to_sparse<double>(a);
  const auto b = to_vector<double>(whole_numbers<double>(50));
  const auto solve_it = [&] { eval(solve(A, b, by_bands)); };
  CHECK(steady_counts_of(solve_it).numeric_runs == 0);
  A.set_values(to_entries<double>(scaled(a, 3)));
  const Statistics again = counts_of(solve_it);
  CHECK(again.numeric_runs > 0);
  CHECK(again.symbolic_runs == 0);
}

}  // namespace
}  // namespace lazysparse::test
