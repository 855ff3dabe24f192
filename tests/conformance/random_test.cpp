// Statistical bounds are five standard deviations. The seeds are fixed, so the outcome is too.
#include <algorithm>
#include <cmath>

#include "tests/conformance/checks.hpp"

namespace lazysparse::test {
namespace {

constexpr Index samples = 40'000;

/// The real parts, and for complex T the imaginary parts too.
template <class T>
std::vector<Reference> parts(const VectorExpr<T>& e) {
  const Reference entries = fetch(e);
  std::vector result{map(entries, [](Complex v) { return v.real(); })};
  if (is_complex<T>) result.push_back(map(entries, [](Complex v) { return v.imag(); }));
  return result;
}

void check_mean(const Reference& draws, double mean, double variance) {
  const auto count = static_cast<double>(draws.rows());
  CHECK(std::abs(sum(draws).at(0) / count - mean) < 5 * std::sqrt(variance / count));
}

TEST_CASE_TEMPLATE("random_uniform fills the unit interval evenly", T, ALL_TYPES) {
  for (const Reference& u : parts(random_uniform<T>(samples, 1))) {
    const auto entries = to_entries<double>(u);
    CHECK(*std::min_element(entries.begin(), entries.end()) >= 0);
    CHECK(*std::max_element(entries.begin(), entries.end()) < 1);
    check_mean(u, 1.0 / 2, 1.0 / 12);
    check_mean(hadamard(u, u), 1.0 / 3, 4.0 / 45);
  }
}

TEST_CASE_TEMPLATE("random_normal has the moments of a normal distribution", T, ALL_TYPES) {
  for (const Reference& u : parts(random_normal<T>(samples, 2))) {
    const Reference squares = hadamard(u, u);
    check_mean(u, 0, 1);
    check_mean(squares, 1, 2);
    check_mean(hadamard(squares, squares), 3, 96);
  }
}

TEST_CASE("seeds, counters, neighbours and complex parts are uncorrelated") {
  const auto draw = [](Index seed, Index counter) {
    return fetch(random_normal<double>(samples, seed, counter));
  };
  const Index above_32_bits = Index{1} << 32;
  const Reference u = draw(3, 0);
  for (const Reference& v :
       {draw(4, 0), draw(3, 1), draw(0, 3), draw(3 + above_32_bits, 0), draw(3, above_32_bits)}) {
    check_mean(hadamard(u, v), 0, 1);
  }
  check_mean(hadamard(slice(u, {1, samples}), slice(u, {0, samples - 1})), 0, 1);
  check_mean(hadamard(slice(u, {1, samples}), slice(draw(3, 1), {0, samples - 1})), 0, 1);
  const auto both = parts(random_normal<Complex>(samples, 3));
  check_mean(hadamard(both[0], both[1]), 0, 1);
}

TEST_CASE_TEMPLATE("an entry depends on seed, counter and position alone", T, ALL_TYPES) {
  const Reference uniform = fetch(random_uniform<T>(1000, 5, 6));
  CHECK_THRICE(random_uniform<T>(77, 5, 6), slice(uniform, {0, 77}));
  CHECK_MATCHES(slice(random_uniform<T>(100, 5, 6), {40, 90}), slice(uniform, {40, 90}));
  CHECK_MATCHES(random_uniform<T>(0, 5), column({}));
}

TEST_CASE_TEMPLATE("every device draws the stream of the CPU", T, ALL_TYPES) {
  const auto on_cpu =
      [](VectorExpr<T> (*draw)(Index, const ScalarExpr<Index>&, const ScalarExpr<Index>&)) {
        const ContextScope scope(Context::cpu({.threads = 1}));
        return fetch(draw(5001, 7, 8));
      };
  CHECK_THRICE(random_uniform<T>(5001, 7, 8), on_cpu(random_uniform<T>));
  // The logarithm and the cosine may round differently.
  CHECK_THRICE(random_normal<T>(5001, 7, 8), on_cpu(random_normal<T>), 8 * epsilon<T>);
}

TEST_CASE("the iteration number serves as a counter") {
  Reference total = fetch(Vector<double>::zeros(50));
  for (Index k = 0; k < 20; ++k) total = total + fetch(random_uniform<double>(50, 9, k));
  CHECK_THRICE(repeat(20, Vector<double>::zeros(50),
                      [](auto x, auto k) { return x + random_uniform<double>(50, 9, k); }),
               total);
}

}  // namespace
}  // namespace lazysparse::test
