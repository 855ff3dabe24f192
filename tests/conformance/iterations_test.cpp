// GMRES, breakdowns, and following an iteration as it goes.
#include <algorithm>
#include <array>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

constexpr std::array krylov_methods{Method::cg, Method::minres, Method::bicgstab, Method::gmres};

/// Takes each unknown to the next. No polynomial of a lower degree than its size gains anything.
Triplets cyclic_shift(Index size) {
  Triplets a{size, size};
  for (Index i = 0; i < size; ++i) add_entry(a, (i + 1) % size, i, 1);
  return a;
}

TEST_CASE_TEMPLATE("GMRES solves a system that is not Hermitian", T, ALL_TYPES) {
  const Triplets a = convection_diffusion(12, unit<T>);
  const SolveReport whole = checked_solve<T>(a, {.method = Method::gmres, .restart = 200});
  CHECK(methods_of(whole) == "gmres");
  CHECK(whole.iterations < checked_solve<T>(a, {.method = Method::gmres, .restart = 2}).iterations);
  CHECK(whole.iterations <= 2 * checked_solve<T>(a, {Method::bicgstab}).iterations);
}

TEST_CASE_TEMPLATE("every method takes every preconditioner", T, ALL_TYPES) {
  const Triplets a = twisted_poisson<T>(16);
  for (const Method method : krylov_methods) {
    const SolveReport plain = checked_solve<T>(a, {method, Preconditioner::none});
    for (const Preconditioner choice :
         {Preconditioner::block_jacobi, Preconditioner::chebyshev, Preconditioner::ilu,
          Preconditioner::ic, Preconditioner::amg}) {
      CAPTURE(method);
      CAPTURE(choice);
      const SolveReport report =
          checked_solve<T>(a, {.method = method, .preconditioner = choice, .block_size = 16});
      CHECK(report.attempts.back().preconditioner == choice);
      CHECK(report.iterations < plain.iterations);
    }
  }
}

TEST_CASE("GMRES crosses a plateau within a cycle, and says when it is stuck on one") {
  const auto A = to_sparse<double>(cyclic_shift(12));
  const auto b = to_vector<double>(tabulate(12, [](Index i) { return i == 0 ? 1 : 0; }));
  const auto [x, report] = try_solve(A, b, {Method::gmres});
  CHECK(report.iterations == 12);
  CHECK_MATCHES(x, tabulate(12, [](Index i) { return i == 11 ? 1 : 0; }), 1e-14);
  const SolveOptions short_cycles{.method = Method::gmres, .restart = 5};
  CHECK_ERROR(SolveError, "stopped falling", eval(solve(A, b, short_cycles)));
  CHECK(try_solve(A, b, short_cycles).report.iterations == 5);
}

TEST_CASE("an iteration that is exact after one step does not divide by zero") {
  const auto A = to_sparse<double>(sparse_rows({{2, 1, 0}, {1, 2, 0}, {0, 0, 5}}));
  for (const Method method : krylov_methods) {
    CAPTURE(method);
    const auto [x, report] = try_solve(A, Vector<double>{3, 3, 0}, {method});
    CHECK(report.iterations == 1);
    CHECK_MATCHES(x, column({1, 1, 0}), 1e-14);
  }
}

TEST_CASE("a skew-symmetric matrix, whose steps of least residual vanish, is solved") {
  Triplets a{6, 6};
  for (Index i = 0; i < 6; i += 2) {
    add_entry(a, i, i + 1, static_cast<double>(2 + i));
    add_entry(a, i + 1, i, -static_cast<double>(2 + i));
  }
  for (const Method method : {Method::bicgstab, Method::gmres}) {
    CAPTURE(method);
    checked_solve<double>(a, {method, Preconditioner::none});
  }
}

TEST_CASE_TEMPLATE("a few heavy rows and columns do not hide their neighbours", T, ALL_TYPES) {
  const Triplets a = convection_diffusion(large_side, 3);
  const double weight = std::is_same_v<Real<T>, float> ? 0x1p20 : 0x1p40;
  const auto at_three_places = [&](double factor, Index first) {
    return diagonal_of(a.rows, [=](Index i) { return i % 700 == first ? factor : 1; });
  };
  const Reference y = whole_numbers<T>(a.rows);
  const Triplets cols = at_three_places(weight, 100);
  for (const Index first_heavy_row : {100, 300}) {
    CAPTURE(first_heavy_row);
    const InFreshContext context;
    const Triplets rows = at_three_places(weight, first_heavy_row);
    const auto A = to_sparse<T>(rows * a * cols);
    const auto b = to_vector<T>(rows * (a * y));
    const Reference x = at_three_places(1 / weight, 100) * y;
    const auto solved = try_solve(A, b);
    CAPTURE(solved.report);
    CHECK_MATCHES(solved.x, x, 300 * default_tolerance<T>);
    const Dense<T> several = solve(A, hstack(b, b, 2 * b), {Method::lu});
    CHECK_MATCHES(col(several, 2), 2 * x, 300 * default_tolerance<T>);
    const auto apply = [&](auto v) { return A * v; };
    const auto found =
        try_solve(linear_operator<T>(a.rows, a.cols, apply), b, {.max_iterations = 500});
    if (found.report.converged) CHECK_MATCHES(found.x, x, 300 * default_tolerance<T>);
  }
}

TEST_CASE("rows of very different sizes do not fool an iteration") {
  const Triplets a = convection_diffusion(small_side, 1);
  const Triplets sizes =
      diagonal_of(a.rows, [](Index i) { return std::ldexp(1.0, static_cast<int>(i % 7) * 10); });
  const Reference x = whole_numbers<double>(a.rows);
  for (const Method method : {Method::bicgstab, Method::gmres}) {
    for (const Preconditioner choice : {Preconditioner::jacobi, Preconditioner::ilu}) {
      CAPTURE(method);
      CAPTURE(choice);
      CHECK_MATCHES(
          solve(to_sparse<double>(sizes * a), to_vector<double>(sizes * (a * x)), {method, choice}),
          x, 1e-8);
    }
  }
}

TEST_CASE("progress is told as an iteration goes, and changes nothing") {
  const Triplets a = dirichlet_poisson(20);
  const auto A = to_sparse<double>(a);
  const auto b = to_vector<double>(whole_numbers<double>(a.rows));
  for (const Method method : krylov_methods) {
    CAPTURE(method);
    std::vector<SolveProgress> seen;
    const auto follow = [&](const SolveProgress& progress) {
      seen.push_back(progress);
      return true;
    };
    const auto [x, report] = try_solve(A, b, {.method = method, .progress = follow});
    CHECK_MATCHES(x, fetch(solve(A, b, {method})), 1e-9);
    REQUIRE(seen.size() >= 3);
    CHECK(std::ranges::is_sorted(seen, {}, &SolveProgress::iterations));
    CHECK(seen.front().residual > 1e-4);
    CHECK(seen.back().method == method);
    CHECK(seen.back().iterations == report.iterations);
    CHECK(seen.back().residual / report.residual == doctest::Approx(1).epsilon(0.5));
  }
}

TEST_CASE_FIXTURE(InFreshContext, "a solve that is cancelled stops, and keeps what it has") {
  const Triplets a = dirichlet_poisson(large_side);
  const auto A = to_sparse<double>(a);
  const auto B = to_dense<double>(whole_numbers<double>(a.rows, 2));
  int calls = 0;
  const auto stop_early = [&](const SolveProgress& progress) {
    ++calls;
    return progress.iterations < 15;
  };
  const auto [X, report] = try_solve(A, B, {.progress = stop_early});
  CHECK(calls == 3);
  CHECK(!report.converged);
  CHECK(methods_of(report) == "cg");
  CHECK(report.iterations == 16);
  CHECK(norm(col(B, 0) - A * col(X, 0)).value() < 0.5 * norm(col(B, 0)).value());
  // The pattern has come again, so the choice may be a method that is done by then.
  const SolveOptions slow{.preconditioner = Preconditioner::jacobi, .progress = stop_early};
  CHECK_ERROR(SolveError, "cancelled", eval(solve(A, col(B, 0), slow)));

  const SolveOptions refusing{.method = Method::lu,
                              .progress = [](const SolveProgress&) { return false; }};
  CHECK_ERROR(SolveError, "cancelled", eval(solve(A, B, refusing)));
  CHECK(try_solve(A, B).report.converged);
}

}  // namespace
}  // namespace lazysparse::test
