// Each method, and the choice among them.
#include <sstream>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/patterns.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

/// Solves for a known answer, with `matrix` standing for `a`.
template <class T, class Matrix>
SolveReport check_solves(const Matrix& matrix, const Triplets& a,
                         const SolveOptions& options = {}) {
  const Reference b = a * whole_numbers<T>(a.cols);
  const auto solved = try_solve(matrix, to_vector<T>(b), options);
  CAPTURE(solved.report);
  CHECK(solved.report.converged);
  const double residual = relative_residual(a, fetch(solved.x), b);
  CHECK(residual <= default_tolerance<T>);
  CHECK(std::abs(solved.report.residual - residual) <= 0.01 * residual + 1e-15);
  return solved.report;
}

template <class T>
std::string methods_for(const Triplets& a, const SolveOptions& options = {}) {
  return methods_of(check_solves<T>(to_sparse<T>(a), a, options));
}

template <class T>
Triplets hermitian_definite(Index side) {
  const Triplets g = gradient(side, 0.5, unit<T>);
  return adjoint(g) * g;
}

TEST_CASE_TEMPLATE("each method solves what it is fit for", T, ALL_TYPES) {
  const Triplets definite = hermitian_definite<T>(small_side);
  CHECK(methods_for<T>(definite, {.method = Method::cholesky}) == "cholesky");
  CHECK(methods_for<T>(definite, {.method = Method::cg}) == "cg");
  CHECK(methods_for<T>(definite, {Method::cg, Preconditioner::none}) == "cg");
  CHECK(methods_for<T>(convection_diffusion(small_side, 2.0 * unit<T>), {Method::lu}) == "lu");
  const Triplets indefinite = plus_identity(definite, -2.125);
  for (const Preconditioner choice : {Preconditioner::jacobi, Preconditioner::none}) {
    CHECK(methods_for<T>(indefinite, {Method::minres, choice}) == "minres");
    CHECK(methods_for<T>(convection_diffusion(small_side, unit<T>), {Method::bicgstab, choice}) ==
          "bicgstab");
  }
}

TEST_CASE_TEMPLATE("diagonal and triangular systems need no factors", T, ALL_TYPES) {
  const Triplets diagonal =
      diagonal_of(50, [](Index i) { return (static_cast<double>(i % 5) - 2.5) * unit<T>; });
  Triplets lower = diagonal;
  for (Index i = 3; i < 50; ++i) add_entry(lower, i, i - 3, 0.25);
  CHECK(methods_for<T>(diagonal) == "triangular");
  CHECK(methods_for<T>(lower) == "triangular");
  const auto L = to_sparse<T>(lower);
  CHECK(methods_of(check_solves<T>(adjoint(L), adjoint(lower))) == "triangular");
  CHECK(methods_of(check_solves<T>(dense(L), lower, {Method::triangular})) == "triangular");
}

TEST_CASE_TEMPLATE("dense matrices, many right-hand sides and none", T, ALL_TYPES) {
  const Triplets a = convection_diffusion(small_side, unit<T>);
  const Sparse<T> A = to_sparse<T>(a);
  const Reference x = whole_numbers<T>(a.cols, 3);
  const Dense<T> B = to_dense<T>(a * x);
  CHECK_THRICE(solve(A, B), x, 100 * epsilon<T>);
  CHECK_THRICE(solve(Dense<T>(dense(A)), B), x, 100 * epsilon<T>);
  CHECK_MATCHES(solve(A, Dense<T>::zeros(a.rows, 0)), dense(no_entries(a.rows, 0)));
  CHECK_MATCHES(solve(Sparse<T>::zeros(0, 0), Vector<T>::zeros(0)), dense(no_entries(0, 1)));
}

TEST_CASE_TEMPLATE("an operator may be any formula", T, float, std::complex<double>) {
  const Triplets a = convection_diffusion(small_side, unit<T>);
  const Triplets weights =
      diagonal_of(a.rows, [](Index i) { return static_cast<double>(1 + i % 3); });
  const auto A = to_sparse<T>(a);
  const Vector<T> w = diagonal(to_sparse<T>(weights));
  const auto I = identity<T>(a.rows);
  const Triplets one = diagonal_of(a.rows, [](Index) { return 1; });
  check_solves<T>(adjoint(A) * diag(w) * A + 2 * I, adjoint(a) * weights * a + scaled(one, 2));
  check_solves<T>(-transpose(A * diag(w) - I / 4),
                  transpose(scaled(a * weights, -1) + scaled(one, 0.25)));
  check_solves<T>(dense(A) * A + kron(identity<T>(1), A), a * a + a);
}

TEST_CASE_TEMPLATE("a large Hermitian system goes to CG, by its form or its values", T, ALL_TYPES) {
  const InFreshContext context;
  const Triplets g = gradient(large_side, 0.5, unit<T>);
  const Triplets gram = adjoint(g) * g;
  const auto G = to_sparse<T>(g);
  CHECK(methods_of(check_solves<T>(adjoint(G) * G, gram)) == "cg");
  CHECK(methods_for<T>(scaled(gram, -1)) == "cg");
}

TEST_CASE_FIXTURE(InFreshContext, "other large systems go to MINRES or BiCGStab") {
  const Triplets definite = hermitian_definite<double>(large_side);
  const Triplets dented =
      definite + diagonal_of(definite.rows, [](Index i) { return i % 500 == 99 ? -3 : 0; });
  const Triplets negative =
      scaled(diagonal_of(definite.rows, [](Index i) { return i % 2 == 0 ? 20 : 0; }), -1);
  CHECK(methods_for<double>(dented) == "cg minres");
  CHECK(methods_for<double>(definite + negative) == "minres");
  CHECK(methods_for<double>(convection_diffusion(large_side, 1)) == "bicgstab");
}

TEST_CASE("factors take over from a slow iteration, and a context remembers that for the pattern") {
  const Triplets plate = canonical(dirichlet_poisson(large_side) * dirichlet_poisson(large_side));
  const ContextScope scope(Context::cpu());  // where factors are cheap, and history counts
  const S A = to_sparse<double>(plate);
  CHECK(methods_of(check_solves<double>(A, plate)) == "cg cholesky");
  CHECK(methods_for<double>(scaled(plate, 2)) == "cholesky");
}

TEST_CASE_FIXTURE(InFreshContext, "factors take over from an iteration at its limit") {
  const Triplets a = dirichlet_poisson(large_side);
  const SolveReport report = check_solves<double>(to_sparse<double>(a), a, {.max_iterations = 7});
  CHECK(methods_of(report) == "cg cholesky");
  CHECK(report.iterations == 7);
  std::ostringstream text;
  text << report;
  CHECK_VERDICT("the report", mentions(text.str(), "converged cg 7 max_iterations cholesky"));
}

TEST_CASE_FIXTURE(InFreshContext, "one dense row does not make the normal matrix be formed") {
  const Triplets a = one_long_row(50'000);
  const Reference b = transpose(a) * (a * whole_numbers<double>(a.cols));
  const S A = to_sparse<double>(a);
  const V x = solve(transpose(A) * A, to_vector<double>(b));
  CHECK(norm_of(b - transpose(a) * (a * fetch(x))) <= 1e-10 * norm_of(b));
  CHECK(Context::current().statistics().peak_bytes < 100'000'000);
}

TEST_CASE("a method that the options name is not replaced") {
  using Z = std::complex<double>;
  const auto H = to_sparse<Z>(sparse_rows({{1, {2, 1}}, {{2, -1}, 1}}));
  const Vector<Z> h{{3, 1}, {3, -1}};
  const S M = to_sparse<double>(sparse_rows({{1, 3}, {3, 2}}));
  const S N = to_sparse<double>(sparse_rows({{4, 2}, {1, 3}}));
  const SolveOptions cholesky{Method::cholesky};
  CHECK_ERROR(SolveError, "not positive definite", eval(solve(H, h, cholesky)));
  CHECK_ERROR(SolveError, "not positive definite", eval(solve(M, V{4, 5}, cholesky)));
  CHECK_ERROR(SolveError, "not positive definite", eval(solve(-M * M, V{4, 5}, cholesky)));
  CHECK_ERROR(SolveError, "not positive definite", eval(solve(M, V{1, -1}, {Method::cg})));
  CHECK_ERROR(SolveError, "not symmetric", eval(solve(N, V{6, 4}, cholesky)));
  CHECK_ERROR(SolveError, "not symmetric", eval(solve(N, V{6, 4}, {Method::cg})));
  CHECK_ERROR(SolveError, "not triangular", eval(solve(N, V{6, 4}, {Method::triangular})));
  CHECK_MATCHES(solve(H, h, {Method::lu}), column({1, 1}), 1e-12);
  CHECK_MATCHES(solve(M, V{4, 5}, {Method::lu}), column({1, 1}), 1e-12);

  CHECK_ERROR(InputError, "lsmr solve cholesky", solve(N, V{6, 4}, {Method::lsmr}));
  CHECK_ERROR(InputError, "lu preconditioner",
              solve(N, V{6, 4}, {Method::lu, Preconditioner::jacobi}));
  CHECK_ERROR(InputError, "cg factorize", factorize(N, {Method::cg}));
  CHECK_ERROR(ShapeError, "factorize 2 3", factorize(S::zeros(2, 3)));
}

TEST_CASE("try_solve gives the last iterate, and solve throws with the same report") {
  const Triplets a = dirichlet_poisson(small_side);
  const Reference b = whole_numbers<double>(a.rows);
  const SolveOptions options{.method = Method::cg, .max_iterations = 5};
  const auto [x, report] = try_solve(to_sparse<double>(a), to_vector<double>(b), options);
  CHECK(!report.converged);
  CHECK(report.iterations == 5);
  CHECK(report.residual < 0.5);
  CHECK(report.residual == doctest::Approx(relative_residual(a, fetch(x), b)));
  SolveReport thrown;
  try {
    eval(solve(to_sparse<double>(a), to_vector<double>(b), options));
  } catch (const SolveError& error) {
    thrown = error.report();
  }
  CHECK(thrown.residual == doctest::Approx(report.residual));
  CHECK(thrown.iterations == 5);
}

}  // namespace
}  // namespace lazysparse::test
