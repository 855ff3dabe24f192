// Cholesky, LDL and LU by themselves, at sizes that take every route.
#include <array>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"
#include "tests/support/data.hpp"
#include "tests/support/own_process_state.hpp"

namespace lazysparse::test {
namespace {

/// Dense on every device, dense on a GPU, and sparse on every device.
constexpr std::array sides_of_all_routes{Index{4}, small_side, large_side};
constexpr std::array direct_methods{Method::cholesky, Method::ldl, Method::lu};

/// [A, B'; B, 0], where each constraint ties two neighbours.
template <class T>
Triplets constrained_poisson(Index side) {
  Triplets a = twisted_poisson<T>(side);
  const Index unknowns = a.rows;
  for (Index node = 0; node + 1 < unknowns; node += 3) {
    const Index row = a.cols = ++a.rows;
    for (const auto& [col, entry] : {std::pair(node, Complex(1)), std::pair(node + 1, -unit<T>)}) {
      add_entry(a, row - 1, col, entry);
      add_entry(a, col, row - 1, std::conj(entry));
    }
  }
  return a;
}

/// [0, C'; C, 0]: Hermitian, with no pivot on its diagonal at any step.
template <class T>
Triplets hollow(Index side) {
  const Triplets c = convection_diffusion(side, unit<T>);
  Triplets a{2 * c.rows, 2 * c.rows};
  for (std::size_t k = 0; k < c.entries.size(); ++k) {
    add_entry(a, c.rows + c.row_indices[k], c.columns[k], c.entries[k]);
  }
  return a + adjoint(a);
}

/// Its large entries are far from the diagonal, and its pattern is not symmetric.
template <class T>
Triplets with_rotated_rows(Index side) {
  Triplets a = convection_diffusion(side, unit<T>);
  for (Index& row : a.row_indices) row = (row + 2 * side + 3) % a.rows;
  return a;
}

template <class T>
Triplets fit_for(Method method, Index side) {
  if (method == Method::cholesky) return twisted_poisson<T>(side);
  return method == Method::ldl ? constrained_poisson<T>(side) : convection_diffusion(side, unit<T>);
}

template <class T>
void check_alone(const Triplets& a, Method method) {
  const SolveReport report = checked_solve<T>(a, {method});
  REQUIRE(report.attempts.size() == 1);
  CHECK(report.attempts.front().method == method);
}

TEST_CASE_TEMPLATE("each factorisation solves by itself, for one column and for many", T,
                   ALL_TYPES) {
  for (const Method method : direct_methods) {
    for (const Index side : sides_of_all_routes) {
      CAPTURE(method);
      CAPTURE(side);
      const Triplets a = fit_for<T>(method, side);
      check_alone<T>(a, method);
      const Reference x = whole_numbers<T>(a.rows, 3);
      // Unchecked, so that refinement cannot make up for a wrong solve.
      const SolveOptions once{.method = method, .check = false};
      const Sparse<T> A = to_sparse<T>(a);
      const double tolerance = std::max(1e-6, 1e3 * epsilon<T>);
      CHECK_MATCHES(solve(A, to_dense<T>(a * x), once), x, tolerance);
      if (side < large_side) CHECK_MATCHES(solve(dense(A), to_dense<T>(a * x), once), x, tolerance);
    }
  }
}

// cuDSS and cuSOLVER import rand().
TEST_CASE("factorising leaves the application's signal handlers and rand() as they were") {
  const ContextScope scope(fresh_context());
  for (const Method method : direct_methods) {
    CAPTURE(method);
    const Triplets a = fit_for<double>(method, large_side);
    check_keeps_process_state([&] { check_alone<double>(a, method); });
  }
}

// No vendor promises this of dense factors or of csrchol.
TEST_CASE("deterministic mode repeats the bits of each factorisation") {
  for (const Method method : direct_methods) {
    for (const Index side : sides_of_all_routes) {
      CAPTURE(method);
      CAPTURE(side);
      const auto solutions = [&] {
        const ContextScope scope(deterministic_context());
        const Sparse<double> A = to_sparse<double>(scaled(fit_for<double>(method, side), 0.3));
        const Vector<double> b = random_normal<double>(A.rows(), 1);
        const SolveOptions once{.method = method, .check = false};
        const Vector<double> x = solve(A, b, once);
        return side < large_side ? fetch(vstack(x, solve(dense(A), b, once))) : fetch(x);
      };
      const Reference first = solutions();
      CHECK_MATCHES(solutions(), first);
    }
  }
}

TEST_CASE_TEMPLATE("factors find their pivots where the diagonal has none", T, ALL_TYPES) {
  check_alone<T>(constrained_poisson<T>(large_side), Method::lu);
  check_alone<T>(with_rotated_rows<T>(large_side), Method::lu);
  check_alone<T>(hollow<T>(33), Method::ldl);
  check_alone<T>(hollow<T>(2), Method::ldl);
}

TEST_CASE_TEMPLATE("a factorisation refuses a matrix that is unfit for it", T, ALL_TYPES) {
  for (const Index side : sides_of_all_routes) {
    CAPTURE(side);
    const Index n = side * side;
    const auto b = to_vector<T>(whole_numbers<T>(n));
    const Sparse<T> flow = to_sparse<T>(convection_diffusion(side, 1));
    CHECK_ERROR(SolveError, "not symmetric", eval(solve(flow, b, {Method::ldl})));
    // The diagonal is positive, so only a pivot shows that it is indefinite.
    const Triplets wave = twisted_poisson<T>(side) + diagonal_of(n, [](Index) { return -1.125; });
    CHECK_ERROR(SolveError, "not positive definite",
                eval(solve(to_sparse<T>(wave), b, {Method::cholesky})));
    check_alone<T>(twisted_poisson<T>(side), Method::cholesky);
    CHECK_ERROR(SolveError, "singular",
                eval(solve(to_sparse<T>(neumann_poisson(side)), b + T(20), {Method::ldl})));
  }
}

TEST_CASE("factors do not depend on the scale of rows and columns") {
  for (const Method method : direct_methods) {
    CAPTURE(method);
    const Triplets a = fit_for<double>(method, large_side);
    const auto scales = [](Index i) { return std::ldexp(1.0, static_cast<int>(i * 7 % 41) - 120); };
    const Triplets d = diagonal_of(a.rows, scales);
    const Reference x = whole_numbers<double>(a.rows);
    const Reference y = fetch(solve(to_sparse<double>(d * a * d), to_vector<double>(d * (a * x)),
                                    {.method = method, .check = false}));
    CHECK_MATCHES(d * y, x, 1e-4);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "an analysis is kept for the pattern, factors for the values") {
  for (const Method method : direct_methods) {
    CAPTURE(method);
    const Triplets a = fit_for<double>(method, large_side);
    const Reference x = whole_numbers<double>(a.rows);
    const Vector<double> b = to_vector<double>(a * x);
    Sparse<double> A = to_sparse<double>(a);
    double factor = 1;
    const auto check = [&] { CHECK_MATCHES(solve(A, b, {method}), x / factor, 1e-8); };
    CHECK(steady_counts_of(check).numeric_runs == 0);
    const Statistics counts = steady_counts_of([&] {
      factor *= 2;
      A = 2 * A;
      check();
    });
    CHECK(counts.symbolic_runs == 0);
    CHECK(counts.numeric_runs >= 5);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "factorizations of one pattern do not disturb each other") {
  for (const Method method : direct_methods) {
    // On a GPU, the first of these moves from dense factors to sparse ones.
    for (const Index side : {Index{17}, large_side}) {
      CAPTURE(method);
      CAPTURE(side);
      const Triplets a = fit_for<double>(method, side);
      const Reference x = whole_numbers<double>(a.rows);
      const Vector<double> b = to_vector<double>(a * x);
      std::vector<Factorization<double>> all;
      for (const double factor : {1, 3, 5}) {
        all.push_back(factorize(to_sparse<double>(scaled(a, factor)), {method}));
      }
      for (const int k : {0, 2, 1, 0}) CHECK_MATCHES(solve(all[k], b), x / (2.0 * k + 1), 1e-8);
    }
  }
}

TEST_CASE("factors that would not fit are refused, and the context goes on") {
  const ContextScope scope(fresh_context(std::int64_t{6} << 20));
  constexpr Index size = 4000;
  Triplets a = diagonal_of(size, [](Index) { return 8; });
  for (Index i = 0; i < size; ++i) {
    for (const Index stride : {7, 101, 1237}) {
      add_entry(a, i, (i * stride + 1) % size, -1);
      add_entry(a, (i * stride + 1) % size, i, -1);
    }
  }
  const Vector<double> b = Vector<double>::constant(size, 1);
  for (const Method method : direct_methods) {
    CAPTURE(method);
    CHECK_ERROR(SolveError, "factors fit memory takes about context",
                eval(solve(to_sparse<double>(a), b, {method})));
  }
  checked_solve<double>(a, {Method::cg});
}

template <class T>
void check_factorisations_of(const Expected& expected) {
  const auto A = read_sparse<T>(data_folder() / expected.file);
  const Vector<T> y =
      to_vector<T>(tabulate(A.rows(), [](Index i) { return 1 + static_cast<double>(i % 5) / 5; }));
  const bool is_definite = expected.kind == "spd" || expected.kind == "hpd";
  for (const Method method : direct_methods) {
    if (method == Method::cholesky && !is_definite) continue;
    if (method == Method::ldl && expected.kind == "unsymmetric") continue;
    CAPTURE(method);
    // A pattern that comes again may take another route.
    for (const double factor : {1, 2}) {
      const Sparse<T> multiple = T(factor) * A;
      const auto solved = try_solve(multiple, y, {method});
      CAPTURE(solved.report);
      CHECK(solved.report.converged);
      CHECK(solved.report.attempts.size() == 1);
      CHECK(std::abs(factor * norm(solved.x).value() - *expected.norm_solve) <=
            std::min(1e-13 * *expected.cond2, 1e-6) * *expected.norm_solve);
    }
  }
}

TEST_CASE("every regular public matrix is solved by each factorisation that suits it" *
          doctest::test_suite("data")) {
  for (const Expected& expected : read_expected()) {
    CAPTURE(expected.file);
    if (!expected.norm_solve) continue;
    if (expected.field == "complex") {
      check_factorisations_of<std::complex<double>>(expected);
    } else {
      check_factorisations_of<double>(expected);
    }
  }
}

TEST_CASE("the rounding of a formed product does not stay in Cholesky's solution") {
  const auto G = to_sparse<double>(gradient(10, 1e-5));
  const Sparse<double> A = eval(diag(0.5 + random_uniform<double>(G.rows(), 1)) * G);
  const Vector<double> b = eval(transpose(A) * (random_uniform<double>(A.rows(), 2) - 0.5));
  const Vector<double> by_lu = solve(transpose(A) * A, b, {Method::lu});
  const Vector<double> by_cholesky = solve(transpose(A) * A, b, {Method::cholesky});
  CHECK(norm(by_cholesky - by_lu).value() <= 1e-9 * norm(by_lu).value());
}

}  // namespace
}  // namespace lazysparse::test
