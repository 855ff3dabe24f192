// Singular systems that do not look it.
#include <numbers>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("a saddle point whose pressure is not pinned is found singular", T, ALL_TYPES) {
  for (const Index side : {3, 8, 30}) {
    CAPTURE(side);
    const auto G = to_sparse<T>(edges_of(side));
    const Sparse<T> A = block(
        {{3 * identity<T>(G.rows()), G}, {transpose(G), Sparse<T>::zeros(G.cols(), G.cols())}});
    const Vector<T> shortest = vstack(to_vector<T>(whole_numbers<T>(G.rows())),
                                      to_vector<T>(without_mean(whole_numbers<T>(G.cols()))));
    const Vector<T> b = A * shortest;
    const auto off_by = [&](double share) {
      const T leak = static_cast<Real<T>>(share * norm(b).value() / static_cast<double>(side));
      return b + vstack(Vector<T>::zeros(G.rows()), Vector<T>::constant(G.cols(), leak));
    };
    for (const Method method : {Method::automatic, Method::lu}) {
      CAPTURE(method);
      for (const double share : {0.0, default_tolerance<T> / 100}) {
        CHECK(norm(solve(A, off_by(share), {method})).value() <= 1.1 * norm(shortest).value());
      }
      CHECK_ERROR(SolveError, "singular", eval(solve(A, off_by(1e-2), {method})));
    }
  }
}

TEST_CASE("a diagonal that is dominant only by rounding proves nothing") {
  const Triplets laplacian = neumann_poisson(12);
  const auto b = to_vector<double>(without_mean(whole_numbers<double>(laplacian.rows)) + 1.0);
  const auto with_margin = [&](double roundings) {
    // Degrees of 2 to 4 keep all of this shift.
    return to_sparse<double>(plus_identity(laplacian, 4 * roundings * epsilon<double>));
  };
  for (const Method method : {Method::automatic, Method::cholesky, Method::lu}) {
    CAPTURE(method);
    CHECK_THROWS_AS(eval(solve(with_margin(1), b, {method})), SolveError);
    CHECK(try_solve(with_margin(1e5), b, {method}).report.converged);
  }
}

TEST_CASE("nor does a diagonal whose share of its row underflows") {
  Triplets a{5, 5};
  for (Index i = 0; i < 4; ++i) {
    const double weight = 3.1 + 0.13 * static_cast<double>(i * i);
    add_entry(a, i, i, std::numeric_limits<double>::denorm_min());
    add_entry(a, i, (i + 1) % 4, weight);
    add_entry(a, i, (i + 2) % 4, 3.7);
    add_entry(a, i, (i + 3) % 4, -(weight + 3.7));
  }
  add_entry(a, 4, 4, 1);
  const auto A = to_sparse<double>(a);
  const Vector<double> shortest(std::vector{0.3, -0.1, 0.5, -0.7, 1.0});
  CHECK(norm(solve(A, A * shortest) - shortest).value() <= 1e-3);
}

TEST_CASE("MINRES stops at a null vector, long before its limit") {
  const Triplets a = neumann_poisson(large_side);
  const auto b = to_vector<double>(without_mean(whole_numbers<double>(a.rows)) + 0.01);
  const auto [x, report] = try_solve(to_sparse<double>(a), b, {Method::minres});
  CHECK(!report.converged);
  CHECK(report.iterations < a.rows);
  CHECK(report.residual <= 1);
  CHECK_ERROR(SolveError, "singular", eval(solve(to_sparse<double>(a), b, {Method::minres})));
}

TEST_CASE("MINRES does not take faint constraints for a null space") {
  Triplets a = dirichlet_poisson(20);
  for (Index k = 0; k < 50; ++k) {
    const Index row = a.rows;
    a.cols = ++a.rows;
    for (const auto& [col, entry] : {std::pair(8 * k, 1e-6), std::pair(8 * k + 1, -1e-6)}) {
      add_entry(a, row, col, entry);
      add_entry(a, col, row, entry);
    }
  }
  const SolveOptions unscaled{Method::minres, Preconditioner::none};
  CHECK(checked_solve<double>(a, unscaled).converged);
}

TEST_CASE("with its null space given, a singular system may be limited by rounding") {
  constexpr Index size = 10'000;
  Triplets steps{size - 1, size};
  for (Index k = 0; k + 1 < size; ++k) {
    add_entry(steps, k, k, -1);
    add_entry(steps, k, k + 1, 1);
  }
  const auto G = to_sparse<double>(steps);
  const Sparse<double> A = transpose(G) * G;
  const auto angle = [](double k) { return std::numbers::pi * k / size; };
  const Reference wave =
      tabulate(size, [&](Index k) { return std::cos(angle(static_cast<double>(k) + 0.5)); });
  const double eigenvalue = std::pow(2 * std::sin(angle(0.5)), 2);
  const auto [x, report] = try_solve(A, to_vector<double>(wave * eigenvalue),
                                     {.null_space = Vector<double>::constant(size, 1)});
  CHECK(report.limited_by_rounding);
  CHECK_MATCHES(x, wave, 1e-9);
}

TEST_CASE_TEMPLATE("a guess along the null space does not excuse the tolerance", T, REAL_TYPES) {
  const Triplets a = neumann_poisson(large_side);
  const Reference b = a * whole_numbers<T>(a.rows) / 3;
  for (const double level : {1e5, 1e9, 1e20}) {
    CAPTURE(level);
    const InFreshContext context;
    const auto guess = Vector<T>::constant(a.rows, static_cast<T>(level));
    const auto [x, report] = try_solve(to_sparse<T>(a), to_vector<T>(b), {.initial_guess = guess});
    CHECK(report.converged);
    CHECK(relative_residual(a, fetch(x), b) <= default_tolerance<T>);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "a load that CG solves at once does not make a matrix singular") {
  constexpr Index side = 150;
  const auto wave = [](Index k) {
    return std::sin(std::numbers::pi * static_cast<double>(k + 1) / (side + 1));
  };
  const auto b = to_vector<float>(
      tabulate(side * side, [&](Index i) { return wave(i % side) * wave(i / side); }));
  const SolveReport report =
      try_solve(to_sparse<float>(dirichlet_poisson(side)), b, {Method::cg}).report;
  CHECK(report.converged);
  CHECK(report.limited_by_rounding);
}

TEST_CASE("a null vector is not taken for the adjoint's because it is nearly so") {
  constexpr Index side = 30;
  Triplets a = neumann_poisson(side);
  for (Index node = 0; node < a.rows; ++node) {
    if (node % side == 0) continue;
    add_entry(a, node, node, 0x1p-10);
    add_entry(a, node, node - 1, -0x1p-10);
  }
  const Reference x = without_mean(
      tabulate(a.rows, [](Index i) { return std::cos(0.1 * static_cast<double>(i % side)); }));
  CHECK_MATCHES(solve(to_sparse<float>(a), to_vector<float>(a * x),
                      {.null_space = Vector<float>::constant(a.rows, 1)}),
                x, 1e-3);
}

}  // namespace
}  // namespace lazysparse::test
