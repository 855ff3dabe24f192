// Every comparison here is exact, in pattern and in values.
#include "tests/conformance/formulas.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("a function that changes no entry still gives CSR order", T, ALL_TYPES) {
  const auto A = Sparse<T>::from_coo(2, 2, {1, 0}, {1, 0}, {20, 10});
  const auto check = [&](const auto& function) {
    const auto refilled = [&](const auto& M) { return assemble(function(M), values(function(M))); };
    CHECK_MATCHES(refilled(A), sparse_rows({{10, 0}, {0, 20}}));
    CHECK_MATCHES(compile(refilled, A)(A), sparse_rows({{10, 0}, {0, 20}}));
  };
  check([](const auto& M) { return cast<T>(M); });
  check([](const auto& M) { return conj(M); });
  check([](const auto& M) { return real(M); });
}

TEST_CASE_TEMPLATE("sums of every pair of ranks", T, ALL_TYPES) {
  CHECK_FORMULA(o.a + o.b);
  CHECK_FORMULA(o.s * o.a - o.b * o.t);
  CHECK_FORMULA(o.a - o.d);
  CHECK_FORMULA(o.d - o.a);
  CHECK_FORMULA(o.d + o.e - o.s);
  CHECK_FORMULA(o.s - o.x + o.z + 1);
  CHECK_FORMULA(o.s * o.t - o.s / 4 + 2);
}

TEST_CASE_TEMPLATE("products of every pair of ranks", T, ALL_TYPES) {
  CHECK_FORMULA(o.a * o.x);
  CHECK_FORMULA(o.a * o.c);
  CHECK_FORMULA(o.a * o.f);
  CHECK_FORMULA(o.d * o.x);
  CHECK_FORMULA(o.d * o.c);
  CHECK_FORMULA(o.d * o.f);
}

TEST_CASE_TEMPLATE("scalars scale wherever they stand", T, ALL_TYPES) {
  CHECK_FORMULA(o.s * (o.a * o.x) + o.t * o.y);
  CHECK_FORMULA((o.s * o.a) * (o.x * o.t) / 4);
  CHECK_FORMULA(-(2 * o.a) * (o.c / 0.5));
  CHECK_FORMULA(-(o.s * o.d) / 2);
}

TEST_CASE_TEMPLATE("transposes and adjoints of operands", T, ALL_TYPES) {
  CHECK_FORMULA(transpose(o.a));
  CHECK_FORMULA(adjoint(o.a));
  CHECK_FORMULA(adjoint(o.d) + transpose(o.e));
  CHECK_FORMULA(adjoint(transpose(o.a)) + transpose(transpose(o.b)));
  CHECK_FORMULA(transpose(o.a) * o.y + adjoint(o.b) * o.y);
  CHECK_FORMULA(adjoint(o.d) * o.y);
  CHECK_FORMULA(adjoint(o.a) * o.d + transpose(o.d) * o.b + adjoint(o.d) * o.e);
}

TEST_CASE_TEMPLATE("transposes and adjoints of products and sums", T, ALL_TYPES) {
  CHECK_FORMULA(transpose(o.a * o.c));
  CHECK_FORMULA(adjoint(o.s * o.a * o.c));
  CHECK_FORMULA(adjoint(o.a * o.f));
  CHECK_FORMULA(adjoint(o.s * o.a - o.b) * o.y);
  CHECK_FORMULA(transpose(adjoint(o.a) * o.a));
  CHECK_FORMULA(adjoint(transpose(o.a) * o.a));
}

TEST_CASE_TEMPLATE("chains and shared subexpressions", T, ALL_TYPES) {
  CHECK_FORMULA(transpose(o.a) * o.a * o.x);
  CHECK_FORMULA(transpose(o.c) * o.q * o.c);
  CHECK_FORMULA((o.a + o.b) * o.q * (o.x - o.z));
  CHECK_FORMULA(o.a * o.x + hadamard(o.a * o.x, o.b * o.z));
  CHECK_FORMULA(transpose(o.a) * diag(o.y) * o.a + o.s * diag(o.x));
  CHECK_FORMULA(diag(o.y) * o.a * diag(o.x) * diag(o.z));
}

TEST_CASE_TEMPLATE("a pattern does not depend on values", T, ALL_TYPES) {
  CHECK_FORMULA(o.a - o.a);
  CHECK_FORMULA(0 * o.a + o.b);

  const auto row = to_sparse<T>(sparse_rows({{1, 1}, {0, 2}}));
  const auto cancelling = to_sparse<T>(sparse_rows({{3}, {-3}}));
  Reference product = sparse_rows({{0}, {-6}});
  product.set(0, 0, 0);
  CHECK_THRICE(row * cancelling, product);
}

TEST_CASE_TEMPLATE("the identity and zeros take part like any matrix", T, ALL_TYPES) {
  const Reference a = sparse_rows({{0, 2, 0}, {1, 0, 0}});
  const Reference eye = diag(column({1, 1, 1}));
  const auto matrix = to_sparse<T>(a);
  CHECK_MATCHES(identity<T>(3), eye);
  CHECK_MATCHES(identity<T>(0), no_entries(0, 0));
  CHECK_MATCHES(identity<T>(2) * matrix * identity<T>(3), a);
  CHECK_MATCHES((3 * identity<T>(2) * Vector<T>{1, 2}), column({3, 6}));
  CHECK_MATCHES(matrix + Sparse<T>::zeros(2, 3), a);
  CHECK_MATCHES(matrix * Sparse<T>::zeros(3, 4), no_entries(2, 4));
  CHECK_THRICE(transpose(matrix) * matrix + 0.5 * identity<T>(3), transpose(a) * a + 0.5 * eye);
}

TEST_CASE_TEMPLATE("compound assignment works on values and expressions", T, ALL_TYPES) {
  Vector<T> x{1, 2};
  x += x;
  x -= Vector<T>{1, 1};
  x *= 6;
  x /= 2;
  CHECK_MATCHES(x, column({3, 9}));

  const Reference a = sparse_rows({{1, 2}, {0, 3}});
  SparseExpr<T> total = Sparse<T>::zeros(2, 2);
  for (int term = 0; term < 3; ++term) total += to_sparse<T>(a);
  total *= transpose(total);
  CHECK_MATCHES(total, 9 * a * transpose(a));
}

TEST_CASE_TEMPLATE("a real scalar multiplies a complex operand", T, COMPLEX_TYPES) {
  const Vector<T> x{T(3, 0), T(0, 4)};
  CHECK_THRICE(Scalar<Real<T>>(2) * x, column({6, {0, 8}}));
  CHECK_MATCHES(norm(x) * diag(x), diag(column({15, {0, 20}})), 2 * epsilon<T>);
  CHECK_MATCHES(Complex(0, 1) * x, column({{0, 3}, -4}));
}

TEST_CASE("multiplying by zero is not optimised away") {
  const Vector<double> x{infinity, 1};
  const auto scaled = (0 * x).to_host();
  const auto cancelled = (x - Vector<double>(x)).to_host();
  CHECK(std::isnan(scaled[0]));
  CHECK(std::isnan(cancelled[0]));
  CHECK(scaled[1] == 0);
}

TEST_CASE("a scaling that keeps a product in range stays where it is written") {
  for (const float entry : {3e20F, 3e-23F}) {
    const auto A = Sparse<float>::from_coo(1, 1, {0}, {0}, {entry});
    const auto check = [](const SparseExpr<float>& N) {
      CHECK_MATCHES(dense(transpose(N) * N) * Vector<float>{1}, column({1}), 1e-6);
      CHECK_MATCHES(diagonal(transpose(N) * N), column({1}), 1e-6);
      CHECK_MATCHES(transpose(N) * N * Vector<float>{1}, column({1}), 1e-6);
    };
    check(A / norm(A));
    check((1 / entry) * A);
  }
}

}  // namespace
}  // namespace lazysparse::test
