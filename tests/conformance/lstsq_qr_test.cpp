// Dense and sparse QR, for least squares and for square systems.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/lstsq_problems.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("dense QR finds the rank of tall and wide matrices", T, ALL_TYPES) {
  Generator generator(3, is_complex<T>);
  for (const auto& shape :
       {std::pair<Index, Index>{1, 1}, {1, 7}, {7, 1}, {1100, 20}, {20, 1100}}) {
    const Index rows = shape.first;
    const Index cols = shape.second;
    CAPTURE(rows);
    CAPTURE(cols);
    const Index rank = (std::min(rows, cols) + 1) / 2;
    const Reference a = generator.dense(rows, rank) * generator.dense(rank, cols);
    const Reference x = adjoint(a) * generator.dense(rows, 3);
    CHECK_MATCHES(lstsq(to_dense<T>(a), to_dense<T>(a * x), {Method::qr}), x, 500 * epsilon<T>);
  }
}

TEST_CASE_TEMPLATE("QR takes sparse matrices, tall and wide", T, ALL_TYPES) {
  const Index side = 16;
  const Triplets g = gradient(side, 0.25);
  const Triplets tall = g * diagonal_of(g.cols, [](Index j) { return j % 3 == 0 ? unit<T> : 2; });
  const Reference x = whole_numbers<T>(g.cols, 2);
  const Reference flow = circulation(g, side);
  const Sparse<T> A = to_sparse<T>(tall);
  CHECK_MATCHES(lstsq(A, to_dense<T>(tall * x + hstack(flow, flow)), {Method::qr}), x,
                200 * epsilon<T>);
  CHECK_MATCHES(lstsq(adjoint(A), to_dense<T>(adjoint(tall) * (tall * x)), {Method::qr}), tall * x,
                200 * epsilon<T>);

  const Triplets deficient = gradient(side, 0);
  const Reference shortest = without_mean(col(x, 0));
  CHECK_MATCHES(lstsq(to_sparse<T>(deficient), to_vector<T>(deficient * shortest), {Method::qr}),
                shortest, 200 * epsilon<T>);
}

TEST_CASE_FIXTURE(InFreshContext, "QR keeps its analysis for new values") {
  const Triplets g = gradient(16, 0.25);
  Sparse<double> A = to_sparse<double>(g);
  const Statistics counts = steady_counts_of([&] {
    A = with_values(A, 2.0 * values(A));
    eval(lstsq(A, Vector<double>::constant(g.rows, 1), {Method::qr}));
  });
  CHECK(counts.symbolic_runs == 0);
  CHECK(counts.numeric_runs >= 5);
}

TEST_CASE_TEMPLATE("QR solves square systems", T, ALL_TYPES) {
  for (const Index side : {3, 14}) {
    const Triplets a = uneven_scales(side * side, 20) * convection_diffusion(side, unit<T>);
    CHECK(methods_of(checked_solve<T>(a, {Method::qr})) == "qr");
    const Reference x = whole_numbers<T>(a.rows, 2);
    CHECK_MATCHES(solve(factorize(to_sparse<T>(a), {Method::qr}), to_dense<T>(a * x)), x,
                  2000 * epsilon<T>);

    const Triplets g = gradient(side, 0);
    CHECK_ERROR(
        SolveError, "singular",
        eval(solve(to_sparse<T>(adjoint(g) * g), Vector<T>::constant(g.cols, 1), {Method::qr})));
  }
}

TEST_CASE("dense QR refuses scales whose squares underflow, and LU takes them") {
  const Sparse<double> A = diag(Vector<double>{1e-100, 1, 1e100});
  const Vector<double> b{1, 1, 1};
  CHECK_ERROR(SolveError, "differ size lu", eval(lstsq(A, b, {Method::qr})));
  CHECK_MATCHES(A * lstsq(A, b, {Method::lu}), column({1, 1, 1}), 1e-14);
}

}  // namespace
}  // namespace lazysparse::test
