#include <cmath>

#include "tests/conformance/formulas.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("sums and dot products are exact on whole numbers", T, ALL_TYPES) {
  CHECK_FORMULA(dot(o.x, o.z));
  CHECK_FORMULA(dot(o.s * o.y, o.a * o.x));
  CHECK_FORMULA(sum(o.x) + 2 * sum(o.a) + 4 * sum(o.d));
  CHECK_FORMULA(o.x - dot(o.x, o.z) * o.z);
  CHECK_FORMULA(row_sums(o.a) + 2 * row_sums(o.d));
  CHECK_FORMULA(col_sums(o.a) + 2 * col_sums(o.d));
  CHECK_FORMULA(trace(o.q) + trace(adjoint(o.d) * o.e));
  CHECK_FORMULA(trace(adjoint(o.a) * o.b));
}

TEST_CASE_TEMPLATE("norms of vectors and matrices", T, ALL_TYPES) {
  const double rounding = 8 * epsilon<T>;
  CHECK_FORMULA_WITHIN(rounding, norm(o.y - o.a * o.x));
  CHECK_FORMULA_WITHIN(rounding, norm(o.a + o.b) + 2 * norm(o.d));
  CHECK_FORMULA_WITHIN(rounding, norm1(o.x) + 2 * norm1(o.a) + 4 * norm1(o.d));
  CHECK_FORMULA_WITHIN(rounding, norm_inf(o.x) + 2 * norm_inf(o.a) + 4 * norm_inf(o.d));
}

TEST_CASE_TEMPLATE("reductions cover every entry, whatever the length", T, ALL_TYPES) {
  Generator random(6, is_complex<T>);
  for (const Index size : {31, 32, 33, 255, 257, 1025, 70'001}) {
    CAPTURE(size);
    const Reference u = random.vector(size);
    const Reference v = random.vector(size);
    const Vector<T> x = to_vector<T>(u);
    const Vector<T> y = to_vector<T>(v);
    CHECK_THRICE(dot(x, y), dot(u, v));
    CHECK_THRICE(norm(x), norm(u), 4 * epsilon<T>);
  }
}

TEST_CASE_TEMPLATE("min_value and max_value", T, REAL_TYPES) {
  const auto rising =
      to_vector<T>(tabulate(70'001, [](Index i) { return static_cast<double>(i + 1); }));
  CHECK_THRICE(min_value(rising), 1);
  CHECK_THRICE(max_value(rising), 70'001);
  CHECK_THRICE(max_value(-rising), -1);
  CHECK_MATCHES(min_value(to_dense<T>(dense_rows({{4, 3}, {2, 5}}))), 2);

  const auto full = to_sparse<T>(sparse_rows({{4, 3}, {2, 5}}));
  CHECK_MATCHES(min_value(full), 2);
  CHECK_MATCHES(min_value(tril(full)), 0);
  CHECK_MATCHES(max_value(-tril(full)), 0);
  CHECK_MATCHES(max_value(Sparse<T>::zeros(2, 2)), 0);
}

TEST_CASE_TEMPLATE("norm neither overflows nor underflows", T, ALL_TYPES) {
  const double huge = std::is_same_v<Real<T>, float> ? 1e30 : 1e200;
  const double rounding = 4 * epsilon<T>;
  for (const double scale : {huge, 1 / huge}) {
    CAPTURE(scale);
    const auto x = to_vector<T>(column({3, 0, -4}) * scale);
    CHECK_THRICE(norm(x), 5 * scale, rounding);
    CHECK_MATCHES(norm(diag(x)), 5 * scale, rounding);
  }
  CHECK_THRICE(norm(to_vector<T>(column({1 / huge, 1, huge}))), huge, rounding);
  CHECK_THRICE(norm(to_vector<T>(column({1 / huge, 2, 0}))), 2, rounding);
  CHECK_THRICE(norm(to_vector<T>(column({0, 0, 0}))), 0);
  CHECK_THRICE(norm(to_vector<T>(column({1, infinity, -infinity}))), infinity);
}

TEST_CASE_TEMPLATE("one NaN makes every reduction NaN", T, REAL_TYPES) {
  const Index size = 5000;
  for (const Index position : {Index{0}, size / 2, size - 1}) {
    CAPTURE(position);
    const auto x =
        to_vector<T>(tabulate(size, [=](Index i) { return i == position ? not_a_number : 1; }));
    for (const auto& result :
         {sum(x), dot(x, x), norm(x), norm1(x), norm_inf(x), min_value(x), max_value(x)}) {
      CHECK(std::isnan(result.value()));
    }
  }
}

TEST_CASE("single precision accumulates in double") {
  // In single precision, adding 1 to 2^24 changes nothing.
  const double large = 1 << 24;
  const auto x = to_vector<float>(tabulate(1001, [=](Index i) { return i == 0 ? large : 1; }));
  CHECK_THRICE(sum(x), large + 1000);
  CHECK_THRICE(dot(x, Vector<float>::constant(1001, 1)), large + 1000);
}

}  // namespace
}  // namespace lazysparse::test
