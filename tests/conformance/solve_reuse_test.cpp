// What is kept from one solve for the next, and factorize.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

TEST_CASE_FIXTURE(InFreshContext, "new values on an old pattern need no plan, analysis or memory") {
  const Triplets g = gradient(small_side, 0.5);
  const S first = to_sparse<double>(g);
  const V b = to_vector<double>(whole_numbers<double>(g.cols));
  const Reference x = fetch(solve(transpose(first) * first, b));
  for (const Method method : {Method::automatic, Method::cg, Method::cholesky, Method::lu}) {
    CAPTURE(method);
    double factor = 1;
    const Statistics counts = steady_counts_of([&] {
      factor *= 2;
      const S G = factor * first;
      CHECK_MATCHES(solve(transpose(G) * G, b, {method}), x / (factor * factor), 1e-8);
    });
    CHECK(counts.plans_built == 0);
    CHECK(counts.symbolic_runs == 0);
    CHECK(counts.device_allocations == 0);
    CHECK(counts.numeric_runs > 0);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "factors are kept for their values, and for no others") {
  S A = to_sparse<double>(sparse_rows({{2, 1}, {1, 3}}));
  const auto check = [&](const Reference& x) { CHECK_MATCHES(solve(A, V{4, 7}), x, 1e-12); };
  CHECK(steady_counts_of([&] { check(column({1, 2})); }).numeric_runs == 0);
  A.set_values({0, 1, 1, 3});
  check(column({-5, 4}));
}

TEST_CASE_TEMPLATE("a factorization is a snapshot that serves many solves", T, ALL_TYPES) {
  const InFreshContext context;
  const Triplets a = convection_diffusion(small_side, unit<T>);
  const Reference x = whole_numbers<T>(a.rows, 2);
  const Triplets shifted = plus_identity(a, 2);
  const Dense<T> B = to_dense<T>(shifted * x);
  auto A = to_sparse<T>(a);
  Factorization<T> F;
  CHECK(F.rows() == 0);
  F = factorize(A + 2 * identity<T>(a.rows));
  A = 3 * A;
  const auto check = [&] { CHECK_MATCHES(solve(F, B), x, 100 * epsilon<T>); };
  CHECK(steady_counts_of(check).numeric_runs == 0);
  CHECK(methods_of(try_solve(F, col(B, 1)).report) == "lu");
  Context::current().clear_caches();
  check();
  CHECK_ERROR(ShapeError, "81 5", solve(F, Vector<T>::zeros(5)));
}

TEST_CASE_FIXTURE(InFreshContext, "factorizations of two shifts of one matrix are both kept") {
  const S A = to_sparse<double>(sparse_rows({{2, 1}, {1, 3}}));
  const auto F = factorize(A + 1 * identity<double>(2));
  const auto G = factorize(A + 2 * identity<double>(2));
  const Statistics counts = steady_counts_of([&] {
    CHECK_MATCHES(solve(F, V{5, 9}), column({1, 2}), 1e-14);
    CHECK_MATCHES(solve(G, V{6, 11}), column({1, 2}), 1e-14);
  });
  CHECK(counts.numeric_runs == 0);
}

TEST_CASE_FIXTURE(InFreshContext, "factorize does the work, also where solve would iterate") {
  const Triplets a = dirichlet_poisson(large_side);
  const S A = to_sparse<double>(a);
  const V b = V::constant(a.rows, 1);
  const auto first_solve = [&](const Factorization<double>& F) {
    return counts_of([&] { CHECK(methods_of(try_solve(F, b).report) == "cholesky"); }).numeric_runs;
  };
  const auto F = factorize(A);
  const auto after_factorize = first_solve(F);
  Context::current().clear_caches();
  CHECK(after_factorize < first_solve(F));
  CHECK_ERROR(SolveError, "factorize not positive definite", factorize(-A, {Method::cholesky}));
}

TEST_CASE("a factorization serves in a loop and in a compiled function") {
  const S A = to_sparse<double>(sparse_rows({{2, 1}, {1, 3}}));
  const auto F = factorize(A);
  const V b = A * (A * V{1, 2});
  CHECK_THRICE(repeat(2, b, [&](auto x) { return solve(F, x); }), column({1, 2}), 1e-12);
  const auto twice = compile(
      [](auto M, auto x) {
        const auto factors = factorize(M);
        return solve(factors, solve(factors, x));
      },
      A, b);
  CHECK_MATCHES(twice(A, b), column({1, 2}), 1e-12);
  CHECK_MATCHES(twice(2 * A, b), column({0.25, 0.5}), 1e-12);
}

TEST_CASE("a long run turns to factors that are smaller than the pattern suggests") {
  // A narrow ring, numbered so that it looks like a mesh.
  constexpr Index size = 2500;
  Triplets ring = diagonal_of(size, [](Index) { return 4 + 1.0 / 32; });
  for (Index k = 0; k < size; ++k) {
    for (const Index step : {Index{1}, Index{2}, size - 2, size - 1}) {
      add_entry(ring, k * 1237 % size, (k + step) * 1237 % size, -1);
    }
  }
  const ContextScope scope(Context::cpu());
  S A = to_sparse<double>(ring);
  const V b = random_uniform<double>(size, 1);
  std::vector<std::string> methods;
  for (int run = 0; run < 12; ++run, A *= 2) methods.push_back(methods_of(try_solve(A, b).report));
  CHECK(methods[3] == "cg");
  CHECK(methods.back() == "cholesky");
}

TEST_CASE("the choice returns to a cheap preconditioner when the values become easy again") {
  const ContextScope scope(Context::cpu());
  const S A = to_sparse<double>(neumann_poisson(100));
  const V b = random_uniform<double>(A.rows(), 1) - 0.5;
  const auto tried_with = [&](double shift) {
    return preconditioners_of(try_solve(S(A + shift * identity<double>(A.rows())), b).report);
  };
  CHECK(tried_with(0.5) == "chebyshev");
  CHECK(tried_with(1e-4) == "chebyshev amg");
  CHECK(tried_with(2e-4) == "amg");
  CHECK(tried_with(0.25) == "chebyshev");
  CHECK(tried_with(20) == "jacobi");
}

TEST_CASE("one far entry does not keep a mesh from Chebyshev") {
  const ContextScope scope(Context::cpu());
  Triplets a = plus_identity(dirichlet_poisson(100), 0.125);
  add_entry(a, 0, a.rows - 1, -1);
  add_entry(a, a.rows - 1, 0, -1);
  S A = to_sparse<double>(a);
  const V b = random_uniform<double>(a.rows, 1);
  for (int run = 0; run < 3; ++run, A *= 2) eval(solve(A, b));
  CHECK(preconditioners_of(try_solve(A, b).report) == "chebyshev");
}

TEST_CASE_FIXTURE(InFreshContext, "a solve keeps no copy of the magnitudes that it surveyed") {
  const Sparse<double> A = to_sparse<double>(dirichlet_poisson(large_side));
  const Vector<double> b = to_vector<double>(whole_numbers<double>(A.rows()));
  eval(solve(A, b, {Method::cg}));
  CHECK(counts_of([&] { eval(abs(A) * b); }).numeric_runs > 0);
  CHECK(counts_of([&] { eval(abs(A) * b); }).numeric_runs == 0);
}

}  // namespace
}  // namespace lazysparse::test
