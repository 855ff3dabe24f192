// Products at sizes that are split between threads and packed. Every comparison is exact.
#include <map>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/generator.hpp"
#include "tests/conformance/patterns.hpp"

namespace lazysparse::test {
namespace {

/// No size is a multiple of 32, so each last slice is a partial one.
const std::map<std::string, Triplets>& large_patterns() {
  constexpr Index beyond_16_bits = 70'001;
  static const std::map<std::string, Triplets> patterns{
      {"stencil", dirichlet_poisson(71)},
      {"band", scattered(5003, 5003, 6, 40)},
      {"wide and random", scattered(5003, beyond_16_bits, 5, beyond_16_bits)},
      {"tall", gradient(45, 1)},
      {"uneven", uneven(5003, 12)},
      {"power law", power_law(5003)},
      {"one long row", one_long_row(20'001)},
      {"empty rows", mostly_empty(9001)},
      {"few long rows", scattered(37, 5003, 700, 5003)}};
  return patterns;
}

TEST_CASE_TEMPLATE("matrix-vector products in every packed form", T, ALL_TYPES) {
  Generator random(26, is_complex<T>);
  for (const auto& named : large_patterns()) {
    INFO(named.first);
    const Triplets a = random.refill(named.second);
    const Reference u = random.vector(a.cols);
    const Reference v = random.vector(a.rows);
    Sparse<T> A = to_sparse<T>(a);
    const Vector<T> x = to_vector<T>(u);
    const Vector<T> y = to_vector<T>(v);
    const Reference product = a * u;
    CHECK_THRICE(A * x, product);
    CHECK_THRICE(adjoint(A) * y, adjoint(a) * v);
    CHECK_THRICE(dot(y, y - A * x), dot(v, v - product), epsilon<T>);

    const Triplets renewed = random.refill(a);
    A.set_values(to_entries<T>(renewed));
    CHECK_MATCHES(A * x, renewed * u);
  }
}

TEST_CASE("entries that a row does not store never touch the vector") {
  // Padding that is multiplied by 0, rather than skipped, would spread these.
  for (const auto& named : large_patterns()) {
    INFO(named.first);
    Triplets a = named.second;
    for (Index& j : a.columns) j = 1 + j + j / 5;
    a.cols += 2 + a.cols / 5;
    Reference u = tabulate(a.cols, [](Index /*j*/) { return not_a_number; });
    for (const Index j : a.columns) u.set(j, 0, 1);
    const auto A = to_sparse<double>(a);
    const auto x = to_vector<double>(u);
    CHECK_THRICE(A * x, a * u);
  }
}

TEST_CASE("a matrix with popular columns is applied alone and in loops, with new values too" *
          doctest::test_suite("large")) {
  constexpr Index size = 300'007;
  Triplets pattern{size, size};
  for (Index i = 0; i < size; ++i) {
    const Index usual = i % 13 == 0 ? 0 : 14;
    for (Index k = 0; k < (i % 1000 == 0 ? 2000 : usual); ++k) {
      const Index column = k < 4 ? 2 * (i % 500 + 500 * k) : (i + 71 * k) % (size / 2) * 2 + 1;
      add_entry(pattern, i, column, 1);
    }
  }
  Generator random(28, false);
  const InFreshContext context;
  const Reference u = random.vector(size);
  const Vector<double> x = to_vector<double>(u);
  Sparse<double> A = to_sparse<double>(pattern);
  const auto add_product = [&](auto y) { return y + A * where(abs(y) >= 0.0, x, y); };
  for (int round = 0; round < 2; ++round) {
    const Triplets a = random.refill(pattern);
    A.set_values(to_entries<double>(a));
    CHECK_THRICE(A * x, a * u);
    CHECK_THRICE(repeat(6, Vector<double>::zeros(size), add_product), a * u * 6.0);
  }
  const std::string plan = explain(repeat(6, x, add_product)).text();
  CHECK((plan.find("popular") != std::string::npos) ==
        (Context::current().device() == Device::cuda && !is_vendor_only_mode()));
}

TEST_CASE_TEMPLATE("products with a few dense columns", T, double, std::complex<float>) {
  Generator random(27, is_complex<T>);
  for (const auto& named : large_patterns()) {
    INFO(named.first);
    const Triplets a = random.refill(named.second);
    const Reference d = random.dense(a.cols, 3);
    const Sparse<T> A = to_sparse<T>(a);
    const Dense<T> X = to_dense<T>(d);
    CHECK_THRICE(A * X, a * d);
  }
}

TEST_CASE_TEMPLATE("large sparse results, made and replayed", T, double, std::complex<float>) {
  Generator random(28, is_complex<T>);
  for (const std::string name : {"stencil", "tall", "uneven", "one long row", "empty rows"}) {
    CAPTURE(name);
    const Triplets a = random.refill(large_patterns().at(name));
    const Triplets b = random.refill(scattered(a.cols, a.rows, 2, 300));
    const Triplets product = canonical(a * b);
    const Triplets total = canonical(adjoint(a) + b);
    for (int run = 0; run < runs_to_final_form; ++run) {
      const Sparse<T> A = to_sparse<T>(a);
      const Sparse<T> B = to_sparse<T>(b);
      CHECK_MATCHES(fetch_triplets(A * B), product);
      CHECK_MATCHES(fetch_triplets(adjoint(A) + B), total);
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
