// What solve learns about a pattern, and many right-hand sides.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("each column of a block is checked by itself", T, ALL_TYPES) {
  const Triplets a = convection_diffusion(small_side, unit<T>);
  const double far = std::is_same_v<Real<T>, float> ? 0x1p60 : 0x1p600;
  const std::vector<double> sizes{1, 1, far, 0, 1 / far, 1};
  const Reference x = whole_numbers<T>(a.rows, std::ssize(sizes));
  Dense<T> B = to_dense<T>(a * x);
  for (Index j = 0; j < B.cols(); ++j) B = with_col(B, j, col(B, j) * sizes[j]);
  const auto [X, report] = try_solve(to_sparse<T>(a), B);
  CHECK(report.converged);
  CHECK(report.residual <= default_tolerance<T>);
  const Dense<T> unscaled = to_dense<T>(x);
  for (Index j = 0; j < B.cols(); ++j) {
    CAPTURE(j);
    CHECK_MATCHES(col(X, j), sizes[j] * fetch(col(unscaled, j)), 100 * epsilon<T>);
  }
  CHECK_ERROR(InputError, "NaN right-hand",
              eval(solve(to_sparse<T>(a), with_col(B, 5, col(B, 0) * not_a_number))));
}

TEST_CASE_FIXTURE(InFreshContext, "scaling the unknowns does not slow the first try down") {
  const auto L = to_sparse<double>(dirichlet_poisson(large_side));
  const auto D = diag(exp(12 * random_uniform<double>(L.rows(), 5)));
  const Sparse<double> A = D * (L + identity<double>(L.rows())) * D;
  const SolveReport report = try_solve(A, A * random_uniform<double>(L.rows(), 6)).report;
  CHECK(report.converged);
  CHECK(preconditioners_of(report) == "jacobi");
  CHECK(report.iterations < 100);
}

TEST_CASE_FIXTURE(InFreshContext, "many right-hand sides make factors worth their cost") {
  const Triplets a = dirichlet_poisson(large_side);
  const auto A = to_sparse<double>(a);
  const Dense<double> X = to_dense<double>(whole_numbers<double>(a.rows, 200));
  const auto [found, report] = try_solve(A, A * X);
  CHECK(report.attempts.back().method == Method::cholesky);
  CHECK(report.iterations <= 400);
  CHECK(norm(found - X).value() <= 1e-9 * norm(X).value());
}

TEST_CASE_FIXTURE(InFreshContext, "a pattern that was indefinite once goes back to Cholesky") {
  const Triplets a = dirichlet_poisson(small_side);
  const auto shifted = [&](double shift) {
    return methods_of(checked_solve<double>(plus_identity(a, shift), {}));
  };
  CHECK(shifted(-1.125) == "cholesky cholesky ldl");
  std::string methods;
  for (int k = 0; k < 32; ++k) methods = shifted(k);
  CHECK(methods == "cholesky");
}

TEST_CASE("values that are hard and easy in turn do not restart the race each time") {
  const ContextScope scope(Context::cpu());  // where history counts
  const auto L = to_sparse<double>(neumann_poisson(200));
  const Vector<double> b = random_uniform<double>(L.rows(), 1) - 0.5;
  for (int k = 0; k < 10; ++k) {
    const Sparse<double> A = eval(L + (k % 2 == 0 ? 1e-4 : 0.01) * identity<double>(L.rows()));
    const SolveReport report = try_solve(A, b).report;
    if (k >= 6) CHECK(report.attempts.size() == 1);
  }
}

TEST_CASE("hubs that cause no fill do not keep a run from the factors") {
  const ContextScope scope(Context::cpu());  // where history counts
  constexpr Index size = 6000;
  Triplets edges{0, size};
  const auto join = [&](Index from, Index to) {
    const auto weight = static_cast<double>(1 + edges.rows * 37 % 10);
    add_entry(edges, edges.rows, from * 1237 % size, weight);
    add_entry(edges, edges.rows++, to * 1237 % size, -weight);
  };
  for (Index k = 2; k < size; ++k) {
    join(k, k - 1);
    join(k, k - 2);
    if (k % 200 != 0) join(k, k / 200 * 200);
  }
  const auto G = to_sparse<double>(edges);
  const Vector<double> b = random_uniform<double>(size, 1);
  SolveReport report;
  for (int k = 1; k <= 30 && methods_of(report) != "cholesky"; ++k) {
    const Sparse<double> A = eval(k * (transpose(G) * G) + 0.01 * identity<double>(size));
    report = try_solve(A, b).report;
  }
  CHECK(methods_of(report) == "cholesky");
}

TEST_CASE("a pattern that was singular skips the exact factors, until values need them") {
  const ContextScope scope(Context::cpu());  // where history counts
  const Triplets a = neumann_poisson(small_side);
  CHECK(methods_of(checked_solve<double>(a, {})) == "cholesky cholesky");
  CHECK(methods_of(checked_solve<double>(scaled(a, 2), {})) == "cholesky");
  const Triplets barely_regular = plus_identity(a, 0x1p-40);
  CHECK_MATCHES(solve(to_sparse<double>(barely_regular), Vector<double>::constant(a.rows, 0x1p-40)),
                tabulate(a.rows, [](Index) { return 1; }), 1e-3);
}

TEST_CASE("a small system is iterated where memory has no room for its factors") {
  const ContextScope scope(fresh_context(200'000));
  CHECK(methods_of(checked_solve<double>(dirichlet_poisson(24), {})) == "cg");
}

TEST_CASE("another method takes over where the factors would not fit") {
  // A cube, with a flow that Jacobi is slow for.
  constexpr Index side = 24;
  const auto line = to_sparse<double>([] {
    Triplets t = diagonal_of(side, [](Index) { return 2; });
    for (Index i = 1; i < side; ++i) {
      add_entry(t, i, i - 1, -1.5);
      add_entry(t, i - 1, i, -0.5);
    }
    return t;
  }());
  const auto I = [](Index size) { return identity<double>(size); };
  const Context small = fresh_context(12 << 20);
  const auto A = eval(kron(line, I(side * side)) + kron(I(side), kron(line, I(side))) +
                      kron(I(side * side), line))
                     .to(small);
  const ContextScope scope(small);
  const auto b = Vector<double>::constant(A.rows(), 1);
  CHECK_ERROR(SolveError, "would not fit", eval(solve(A, b, {Method::lu})));
  for (int round = 0; round < 3; ++round) CHECK(try_solve(A, b).report.converged);
}

TEST_CASE("factors that run out of memory at any point leave the context fit for work") {
  const Triplets a = convection_diffusion(60, 1);
  const Reference x = whole_numbers<double>(a.rows);
  int refusals = 0;
  int solutions = 0;
  for (std::int64_t limit = 2 << 20; limit <= 64 << 20; limit += limit / 2) {
    CAPTURE(limit);
    const ContextScope scope(fresh_context(limit));
    const auto A = to_sparse<double>(a);
    try {
      CHECK_MATCHES(solve(A, to_vector<double>(a * x), {Method::lu}), x, 1e-9);
      ++solutions;
    } catch (const SolveError& error) {
      CHECK(mentions(error.what(), "would not fit"));
      ++refusals;
    } catch (const OutOfMemory&) {
      ++refusals;
    }
    CHECK_MATCHES(A * to_vector<double>(x), a * x, 1e-14);
  }
  CHECK(refusals > 0);
  CHECK(solutions > 0);
}

TEST_CASE_FIXTURE(InFreshContext, "GMRES takes over from BiCGStab on an operator") {
  // Its eigenvalues are imaginary, where the steps of BiCGStab gain nothing.
  Triplets a{60, 60};
  for (Index i = 1; i < a.rows; ++i) {
    add_entry(a, i, i - 1, -1);
    add_entry(a, i - 1, i, 1);
  }
  const auto A = to_sparse<double>(a);
  const auto skew = linear_operator<double>(a.rows, a.cols, [&](auto x) { return A * x; });
  const Reference x = whole_numbers<double>(a.rows);
  const auto [found, report] = try_solve(skew, to_vector<double>(a * x), {.restart = 60});
  CHECK(methods_of(report) == "bicgstab gmres");
  CHECK_MATCHES(found, x, 1e-8);
}

}  // namespace
}  // namespace lazysparse::test
