#include <cmath>

#include "tests/conformance/formulas.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

/// Real parts from 0.75 to 2.25: away from poles and branch cuts, and exact in single precision.
Reference tame(const Reference& whole_numbers) {
  return map(whole_numbers, [](Complex value) { return value / 4.0 + 1.5; });
}

/// Room for a GPU's mathematical functions, which are a few units in the last place off.
template <class T>
constexpr double rounding = 8 * epsilon<T>;

TEST_CASE_TEMPLATE("functions of one entry", T, ALL_TYPES) {
  const Reference u = tame(Generator(3, is_complex<T>).vector(67));
  const Vector<T> x = to_vector<T>(u);
  CHECK_THRICE(sqrt(x), map(u, [](Complex v) { return std::sqrt(v); }), rounding<T>);
  CHECK_THRICE(exp(x), map(u, [](Complex v) { return std::exp(v); }), rounding<T>);
  CHECK_THRICE(log(x), map(u, [](Complex v) { return std::log(v); }), rounding<T>);
  CHECK_THRICE(sin(x), map(u, [](Complex v) { return std::sin(v); }), rounding<T>);
  CHECK_THRICE(cos(x), map(u, [](Complex v) { return std::cos(v); }), rounding<T>);
  CHECK_THRICE(abs(x - 2), map(u - 2, [](Complex v) { return std::abs(v); }), rounding<T>);
  CHECK_THRICE(real(x) + 16 * imag(conj(x)),
               map(u, [](Complex v) { return v.real() - 16 * v.imag(); }));

  const Reference signs = is_complex<T> ? column({{0.6, -0.8}, 0, -1}) : column({1, 0, -1});
  CHECK_THRICE(sign(to_vector<T>(column({{3, -4}, 0, -2}))), signs, rounding<T>);
}

TEST_CASE_TEMPLATE("functions of two entries", T, ALL_TYPES) {
  Generator random(4, is_complex<T>);
  const Reference u = tame(random.vector(67));
  const Reference v = tame(random.vector(67));
  const Vector<T> x = to_vector<T>(u);
  const Vector<T> y = to_vector<T>(v);
  const auto power = [](Complex base, Complex exponent) { return std::pow(base, exponent); };
  CHECK_THRICE(divide(x, y), zip(u, v, std::divides()), rounding<T>);
  CHECK_THRICE(pow(x, y), zip(u, v, power), rounding<T>);
  CHECK_MATCHES(divide(3, y), zip(3, v, std::divides()), rounding<T>);
  CHECK_MATCHES(pow(2, y), zip(2, v, power), rounding<T>);
  CHECK_THRICE(pow(Vector<T>{-3, 0, 2}, 2), column({9, 0, 4}), rounding<T>);
}

TEST_CASE_TEMPLATE("hadamard of sparse matrices keeps the entries stored in both", T, ALL_TYPES) {
  CHECK_FORMULA(hadamard(o.a, conj(o.b)));
  CHECK_FORMULA(hadamard(o.d, o.e));
}

TEST_CASE_TEMPLATE("functions apply to scalars, dense matrices and stored entries", T, ALL_TYPES) {
  Generator random(5, is_complex<T>);
  const Reference a = tame(random.sparse(7, 5));
  const Reference d = tame(random.dense(3, 4));
  const auto exponential = [](Complex v) { return std::exp(v); };
  CHECK_THRICE(exp(to_sparse<T>(a)), map(a, exponential), rounding<T>);
  CHECK_MATCHES(divide(1, to_sparse<T>(a)), zip(1, a, std::divides()), rounding<T>);
  CHECK_MATCHES(exp(transpose(to_dense<T>(d))), map(transpose(d), exponential), rounding<T>);
  CHECK_THRICE(exp(Scalar<T>(1.5)), std::exp(1.5), rounding<T>);
}

TEST_CASE_TEMPLATE("min, max and atan2", T, REAL_TYPES) {
  const Vector<T> x{1, -2, 0, -3};
  const Vector<T> y{-1, 2, -4, -3};
  CHECK_THRICE(min(x, y), column({-1, -2, -4, -3}));
  CHECK_THRICE(max(x, 0), column({1, 0, 0, 0}));
  CHECK_THRICE(
      atan2(x, y),
      zip(fetch(x), fetch(y), [](Complex a, Complex b) { return std::atan2(a.real(), b.real()); }),
      rounding<T>);

  Reference larger = sparse_rows({{0, 5, 0, 2}});
  larger.set(0, 0, 0);
  CHECK_MATCHES(
      max(to_sparse<T>(sparse_rows({{-1, 3, 0, 0}})), to_sparse<T>(sparse_rows({{0, 5, 0, 2}}))),
      larger);
}

TEST_CASE_TEMPLATE("NaN passes through min and max, and is unequal to everything", T, REAL_TYPES) {
  const auto x = to_vector<T>(column({not_a_number, 1, 1}));
  const auto y = to_vector<T>(column({2, not_a_number, 2}));
  CHECK_THRICE(cast<T>(min(x, y) != min(x, y)), column({1, 1, 0}));
  CHECK_THRICE(cast<T>(max(x, y) != max(x, y)), column({1, 1, 0}));
  CHECK_THRICE(cast<T>(x < y || x >= y), column({0, 0, 1}));
}

TEST_CASE_TEMPLATE("comparisons give masks, which combine and select", T, REAL_TYPES) {
  const Vector<T> x{1, 2, 3};
  const Vector<T> y{3, 2, 1};
  using Mask = std::vector<bool>;
  CHECK((x < y).to_host() == Mask{true, false, false});
  CHECK((x <= y).to_host() == Mask{true, true, false});
  CHECK((x > y).to_host() == Mask{false, false, true});
  CHECK((x >= y).to_host() == Mask{false, true, true});
  CHECK((x == y).to_host() == Mask{false, true, false});
  CHECK((2 != x).to_host() == Mask{true, false, true});
  CHECK((sum(x) > 5).value());
  CHECK_THRICE(where((x > 1 && y > 1) || !(x < 3), 10 * x, y), column({3, 20, 30}));
  CHECK_MATCHES(where(sum(x) < 5, x, y), column({3, 2, 1}));
  CHECK_MATCHES(where(x < 2, 7, -1), column({7, -1, -1}));

  const Vector<bool> stored = x < y;
  CHECK_THRICE(where(stored, x, 0), column({1, 0, 0}));
}

TEST_CASE("a comparison of a sparse matrix selects among its stored entries") {
  const Sparse<double> A = to_sparse<double>(sparse_rows({{1, 0, -5}, {0, 3, 2}}));
  CHECK_MATCHES(values(where(abs(A) > 2, A, 0)), column({0, -5, 3, 0}));
}

TEST_CASE_TEMPLATE("where ignores the entries it does not select", T, ALL_TYPES) {
  const Vector<T> x{2, 0, -4};
  CHECK_THRICE(where(x == 0, 9, divide(1, x)), column({0.5, 9, -0.25}), rounding<T>);
}

TEST_CASE("cast rounds, widens and makes complex") {
  const Vector<double> x{0.1, -2};
  const Reference rounded = column({static_cast<double>(0.1F), -2});
  CHECK_THRICE(cast<double>(cast<float>(x)), rounded);
  CHECK_THRICE(cast<std::complex<float>>(cast<Complex>(x)), rounded);
  CHECK_MATCHES(cast<Complex>(diag(x)) * Complex(0, 1), diag(column({{0, 0.1}, {0, -2}})));
  CHECK_MATCHES(cast<double>(Scalar<std::int64_t>(7) * 3 - 1), 20);
}

TEST_CASE_TEMPLATE("complex functions take the principal branch", T, COMPLEX_TYPES) {
  const Reference u = column({-4, {-3, 4}, {-3, -4}, {0, -2}});
  const Vector<T> x = to_vector<T>(u);
  CHECK_THRICE(sqrt(x), column({{0, 2}, {1, 2}, {1, -2}, {1, -1}}), rounding<T>);
  CHECK_THRICE(log(x), map(u, [](Complex v) { return std::log(v); }), rounding<T>);
}

TEST_CASE("complex abs and division survive huge and tiny entries") {
  for (const double scale : {1e200, 1e-200}) {
    CAPTURE(scale);
    const Vector<Complex> x{Complex(3, 4) * scale};
    const Vector<Complex> y{Complex(1, 2) * scale};
    CHECK_THRICE(abs(x), column({5 * scale}), rounding<double>);
    CHECK_THRICE(divide(x, y), column({{2.2, -0.4}}), rounding<double>);
  }
}

}  // namespace
}  // namespace lazysparse::test
