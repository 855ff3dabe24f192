// What a user says about a system may be untrue or incomplete, and must not make an answer wrong.
#include <numbers>

#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE("a false claim of symmetry hides no singularity, and discards no load") {
  const auto singular = Dense<float>::from_rows(2, 2, {0.1F, 0.3F, -0.3F, -0.9F});
  CHECK_ERROR(SolveError, "singular",
              eval(solve(singular, Vector<float>{1, 1}, {.assume = Property::symmetric})));

  const auto A = Dense<double>::from_rows(2, 2, {1, -1, 1, -1});
  const Vector<double> ones{1, 1};
  CHECK_MATCHES(solve(A, ones, {.null_space = ones, .assume = Property::symmetric}),
                column({0.5, -0.5}), 1e-9);
}

TEST_CASE_TEMPLATE("the load along a vector that is only nearly null is not discarded", T,
                   REAL_TYPES) {
  const Sparse<T> L = to_sparse<T>(neumann_poisson(10));
  const Sparse<T> A = L + (std::is_same_v<T, float> ? 1e-3 : 1e-7) * identity<T>(L.rows());
  const auto ones = Vector<T>::constant(L.rows(), 1);
  const Vector<T> b = L * to_vector<T>(whole_numbers<T>(L.rows())) + ones;
  CHECK(!try_solve(A, b, {.null_space = ones}).report.converged);
  CHECK(try_solve(L, b, {.null_space = ones}).report.converged);
}

TEST_CASE("a null vector of a matrix with errors in its tenth digit needs no balanced load") {
  const Triplets grid = neumann_poisson(8);
  const Sparse<double> A = to_sparse<double>(grid) + 1e-10 * identity<double>(grid.rows);
  const Reference x = without_mean(whole_numbers<double>(grid.rows));
  const auto ones = Vector<double>::constant(grid.rows, 1);
  CHECK_MATCHES(solve(A, to_vector<double>(grid * x + 1), {.null_space = ones}), x, 1e-7);
}

TEST_CASE("an incomplete null space lets no inflated solution pass as limited by rounding") {
  const Triplets grid = neumann_poisson(6);
  const Index n = grid.rows;
  // Rounding leaves the second part a tiny eigenvalue in place of zero.
  const Sparse<float> pair = kron(identity<float>(2), to_sparse<float>(grid));
  const Vector<float> weights =
      vstack(Vector<float>::constant(n, 1), 1 + random_uniform<float>(n, 1));
  const Sparse<float> parts = diag(weights) * pair;
  const Vector<float> first = vstack(Vector<float>::constant(n, 1), Vector<float>::zeros(n));
  const Vector<float> b = parts * to_vector<float>(whole_numbers<float>(2 * n)) + (1 - first);
  for (const Method method : {Method::automatic, Method::bicgstab, Method::gmres}) {
    CAPTURE(method);
    CHECK(!try_solve(parts, b, {.method = method, .null_space = first}).report.converged);
  }
}

TEST_CASE("with a whole null space, a solution that rounding limits is accepted") {
  const Triplets grid = neumann_poisson(large_side);
  const Reference wave = without_mean(tabulate(grid.rows, [](Index i) {
    return std::cos(std::numbers::pi * (static_cast<double>(i % large_side) + 0.5) / large_side);
  }));
  const auto ones = Vector<float>::constant(grid.rows, 1);
  const Vector<float> b =
      to_vector<float>(grid * wave) + 1e-4 * random_uniform<float>(grid.rows, 1);
  for (const Method method : {Method::minres, Method::bicgstab}) {
    CAPTURE(method);
    const auto result =
        try_solve(to_sparse<float>(grid), b, {.method = method, .null_space = ones});
    CHECK(result.report.limited_by_rounding);
    CHECK_MATCHES(result.x, wave, 0.01);
  }
}

TEST_CASE_TEMPLATE("MINRES takes a preconditioner of either sign", T, ALL_TYPES) {
  const Triplets a = dirichlet_poisson(8);
  const Reference x = whole_numbers<T>(a.rows);
  const Sparse<T> A = to_sparse<T>(a);
  for (const double sign : {1.0, -1.0}) {
    CAPTURE(sign);
    const SolveOptions options{.method = Method::minres,
                               .approximate_inverse = factorize(sign * A)};
    CHECK_MATCHES(solve(-A, to_vector<T>(a * x), options), -x, 1e-4);
  }
}

}  // namespace
}  // namespace lazysparse::test
