// Kinds of fault in solvers that users of other sparse libraries have reported.
#include "tests/conformance/repeated.hpp"
#include "tests/support/printed.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE("factors do not outlive their values, nor does their pivot order") {
  for (const Repeated& of : small_and_large) {
    Sparse<double> A = of.matrix({{2, 1}, {1, 3}});
    CHECK_THRICE(solve(A, of.vector({4, 7}), {Method::lu}), of.entries({1, 2}), 1e-12);
    A.set_values(of.vector({0, 1, 1, 3}));
    CHECK_THRICE(solve(A, of.vector({4, 7}), {Method::lu}), of.entries({-5, 4}), 1e-12);
  }
}

TEST_CASE("no Krylov method divides by a right-hand side of zero") {
  for (const Repeated& of : small_and_large) {
    const Sparse<double> T = of.matrix({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}});
    const Vector<double> zero = of.vector({0, 0, 0});
    for (const Method method : {Method::cg, Method::minres, Method::bicgstab, Method::gmres}) {
      CAPTURE(method);
      SolveOptions options{.method = method, .tolerance = 1e-12};
      CHECK_MATCHES(solve(T, zero, options), fetch(zero));
      CHECK_MATCHES(solve(T, hstack(zero, of.vector({0, 0, 4})), options),
                    hstack(fetch(zero), of.entries({1, 2, 3})), 1e-8);
      options.initial_guess = of.vector({1, 1, 1});
      CHECK_MATCHES(solve(T, zero, options), fetch(zero));
    }
    const Sparse<double> R = of.matrix({{1, 0}, {0, 2}, {0, 0}});
    for (const Method method : {Method::automatic, Method::lsmr, Method::qr}) {
      CAPTURE(method);
      if (method == Method::qr && of.times > 1) continue;  // dense, unless SuiteSparse is there
      CHECK_MATCHES(lstsq(R, zero, {.method = method}), of.entries({0, 0}));
      CHECK_MATCHES(lstsq(R, of.vector({0, 0, 5}), {.method = method}), of.entries({0, 0}));
    }
  }
}

TEST_CASE("GMRES that stagnates between restarts does not report convergence") {
  for (const Repeated& of : small_and_large) {
    const auto shift = Sparse<double>::from_coo(8, 8, {1, 2, 3, 4, 5, 6, 7, 0},
                                                {0, 1, 2, 3, 4, 5, 6, 7}, std::vector(8, 1.0));
    const Sparse<double> A = kron(identity<double>(of.times), shift);
    const Vector<double> b = of.vector({1, 0, 0, 0, 0, 0, 0, 0});
    SolveOptions options{Method::gmres, Preconditioner::none, 1e-12, 10};
    options.restart = 3;
    const SolveReport report = try_solve(A, b, options).report;
    CHECK_FALSE(report.converged);
    CHECK(report.residual == doctest::Approx(1));
    options.restart = 8;
    CHECK_MATCHES(solve(A, b, options), of.entries({0, 0, 0, 0, 0, 0, 0, 1}), 1e-8);
  }
}

TEST_CASE("Cholesky refuses what LU solves: indefinite, complex or not, and not symmetric") {
  for (const Repeated& of : small_and_large) {
    const auto check = [&](std::string_view cause, const auto& A, const auto& b) {
      CHECK_ERROR(SolveError, cause, eval(solve(A, b, {Method::cholesky})));
      CHECK_MATCHES(solve(A, b, {Method::lu}), of.entries({1, 1}), 1e-12);
    };
    check("not positive definite", of.matrix<Complex>({{1, Complex(2, 1)}, {Complex(2, -1), 1}}),
          of.vector<Complex>({Complex(3, 1), Complex(3, -1)}));
    check("not positive definite", of.matrix({{1, 3}, {3, 2}}), of.vector({4, 5}));
    check("not symmetric", of.matrix({{4, 2}, {1, 3}}), of.vector({6, 4}));
  }
}

TEST_CASE("a singular matrix is an error of a direct solve, and the next one works") {
  for (const Repeated& of : small_and_large) {
    const Vector<double> b = of.vector({1, 1, 3});
    for (const Sparse<double>& A : {of.matrix({{1, 2, 0}, {2, 4, 0}, {0, 0, 3}}),
                                    of.matrix({{1, 0, 2}, {0, 0, 0}, {3, 0, 4}})}) {
      for (const Method method : {Method::lu, Method::automatic}) {
        CHECK_ERROR(SolveError, "singular", eval(solve(A, b, {method})));
      }
      for (const Method method : {Method::lu, Method::cholesky, Method::automatic}) {
        CHECK(printed_by([&] { static_cast<void>(try_solve(A, b, {method})); }) == "");
      }
    }
    CHECK_MATCHES(solve(diag(of.vector({1, 2, 3})), b), of.entries({1, 0.5, 1}), 1e-12);
  }
}

TEST_CASE("least squares gives the shortest solution of wide and of rank-deficient problems") {
  for (const Repeated& of : small_and_large) {
    CHECK_MATCHES(lstsq(of.matrix({{1, 2, 0}, {0, 1, 1}}), of.vector({7, 4})),
                  of.entries({1, 3, 1}), 1e-10);
    CHECK_MATCHES(lstsq(of.matrix({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}}), of.vector({2, 1, 0})),
                  of.entries({1, 0, -1}), 1e-10);
  }
}

TEST_CASE("a method that is named for a rank-deficient problem is right, or says why not") {
  for (const Repeated& of : {Repeated{1}, Repeated{100}}) {
    const Sparse<double> L = of.matrix({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}});
    const Vector<double> c = of.vector({2, 1, 0});
    for (const Method method : {Method::qr, Method::lsmr}) {
      const Vector<double> x = lstsq(L, c, {method});
      CHECK_MATCHES(x, of.entries({1, 0, -1}), 1e-8);
      CHECK_MATCHES(norm(L * x - c), std::sqrt(3.0 * static_cast<double>(of.times)), 1e-12);
    }
    CHECK_ERROR(SolveError, "rank", eval(lstsq(L, c, {Method::lu})));
  }
}

/// A matrix of two columns in the caller's memory, with NaN between its lines if they are padded.
class TwoColumns {
 public:
  TwoColumns(Index rows, bool by_rows, Index padding)
      : rows_(rows),
        by_rows_(by_rows),
        stride_((by_rows ? 2 : rows) + padding),
        items_(stride_ * (by_rows ? rows : 2), not_a_number) {}

  double& at(Index i, Index j) { return items_[by_rows_ ? i * stride_ + j : j * stride_ + i]; }
  DenseView<double> view() {
    const ViewOptions options{.leading_dimension = stride_};
    return by_rows_ ? DenseView<double>::from_rows(rows_, 2, items_, options)
                    : DenseView<double>::from_columns(rows_, 2, items_, options);
  }

 private:
  Index rows_;
  bool by_rows_;
  Index stride_;
  std::vector<double> items_;
};

TEST_CASE("a solve reads and writes dense matrices in any pairing of layouts") {
  const Reference product = dense_rows({{2, 4}, {10, 14}, {17, 20}});
  const Reference expected = dense_rows({{1, 2}, {3, 4}, {5, 6}});
  for (const Repeated& of : small_and_large) {
    const Sparse<double> L = of.matrix({{2, 0, 0}, {1, 3, 0}, {0, -1, 4}});
    for (int pairing = 0; pairing < 16; ++pairing) {
      CAPTURE(pairing);
      TwoColumns C(L.rows(), pairing % 2 == 1, pairing / 2 % 2);
      TwoColumns X(L.rows(), pairing / 4 % 2 == 1, pairing / 8);
      for (Index k = 0; k < 2 * L.rows(); ++k)
        C.at(k / 2, k % 2) = product.at(k / 2 % 3, k % 2).real();
      X.view().assign(solve(L, C.view()));
      Index wrong = 0;
      for (Index k = 0; k < 2 * L.rows(); ++k) {
        wrong += std::abs(X.at(k / 2, k % 2) - expected.at(k / 2 % 3, k % 2)) < 1e-12 ? 0 : 1;
      }
      CHECK(wrong == 0);
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
