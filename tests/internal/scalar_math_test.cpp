#include "runtime/kernels/scalar_math.hpp"

#include <doctest/doctest.h>

#include <complex>
#include <initializer_list>
#include <limits>

#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::math {
namespace {

using Z = Complex<double>;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double largest = std::numeric_limits<double>::max();

bool is_near(Z actual, std::complex<double> expected) {
  return std::abs(std::complex(actual.re, actual.im) - expected) <= 1e-14 * std::abs(expected);
}

double norm_of(std::initializer_list<double> terms) {
  Accumulator<Reduction::norm, double> total;
  for (const double term : terms) {
    Accumulator<Reduction::norm, double> one;
    one.add(term);
    total.merge(one);
  }
  return total.result();
}

TEST_CASE("complex functions agree with the standard library in every quadrant") {
  for (const double re : {-2.5, -0.0, 0.0, 0.75}) {
    for (const double im : {-1.25, 0.5, 3.0}) {
      const Z z{re, im};
      const std::complex w(re, im);
      CHECK(is_near(apply<Function::sqrt>(z), std::sqrt(w)));
      CHECK(is_near(apply<Function::exp>(z), std::exp(w)));
      CHECK(is_near(apply<Function::log>(z), std::log(w)));
      CHECK(is_near(apply<Function::sin>(z), std::sin(w)));
      CHECK(is_near(apply<Function::cos>(z), std::cos(w)));
      CHECK(is_near(apply<Function::sign>(z), w / std::abs(w)));
      CHECK(is_near(apply<Function::divide>(Z{1, 2}, z), std::complex(1.0, 2.0) / w));
      CHECK(is_near(apply<Function::pow>(z, Z{1, 2}), std::pow(w, std::complex(1.0, 2.0))));
    }
  }
}

TEST_CASE("complex functions neither overflow nor underflow on the way") {
  for (const double scale : {1e-300, largest / 6}) {
    const Z z{3 * scale, 4 * scale};
    CHECK(apply<Function::abs>(z) / scale == doctest::Approx(5));
    CHECK(is_near(z / Z{0, scale}, {4, -3}));
    CHECK(is_near(apply<Function::sign>(z), {0.6, 0.8}));
    CHECK(is_near(apply<Function::sqrt>(z), std::sqrt(scale) * std::complex(2.0, 1.0)));
  }
}

TEST_CASE("scalar functions are sane at zero and pass on NaN") {
  CHECK(apply<Function::sign>(0.0) == 0);
  CHECK(apply<Function::sign>(Z{}) == Z{});
  CHECK(apply<Function::pow>(Z{}, Z{}) == Z{1, 0});
  CHECK(apply<Function::pow>(Z{}, Z{2, 1}) == Z{});
  CHECK(is_nan(apply<Function::sign>(not_a_number)));
  CHECK(is_nan(apply<Function::min>(not_a_number, 1.0)));
  CHECK(is_nan(apply<Function::min>(1.0, not_a_number)));
  CHECK(is_nan(apply<Function::max>(not_a_number, 1.0)));
  CHECK(is_nan(apply<Function::max>(1.0, not_a_number)));
}

TEST_CASE("integer arithmetic wraps and never traps") {
  constexpr long long lowest = std::numeric_limits<long long>::min();
  constexpr long long highest = std::numeric_limits<long long>::max();
  CHECK(apply<Function::add>(highest, 1LL) == lowest);
  CHECK(apply<Function::negate>(lowest) == lowest);
  CHECK(apply<Function::divide>(-7LL, 2LL) == -3);
  CHECK(apply<Function::divide>(7LL, 0LL) == 0);
  CHECK(apply<Function::divide>(lowest, -1LL) == lowest);
  CHECK(apply<Function::remainder>(7LL, 0LL) == 0);
  CHECK(apply<Function::remainder>(lowest, -1LL) == 0);
  CHECK(convert<long long>(1e300) == highest);
  CHECK(convert<long long>(-1e300) == lowest);
  CHECK(convert<long long>(not_a_number) == 0);
}

TEST_CASE("the random stream gives Philox's known answer, and stays below 1") {
  CHECK(philox({0, 0}, 0).low == 0xe169c58d6627e8d5);
  CHECK(philox({0, 0}, 0).high == 0x9b00dbd8bc57ac4c);
  CHECK(unit_interval<float>(~0ULL) < 1);
  CHECK(unit_interval<double>(~0ULL) < 1);
}

TEST_CASE("a norm is right at every scale, and across the bounds between scales") {
  for (const double scale : {0x1p-1070, 0x1p-452, 1.0, 0x1.1p448, 0x1p1020}) {
    CHECK(norm_of({3 * scale, -4 * scale}) / scale == doctest::Approx(5).epsilon(1e-15));
  }
  CHECK(norm_of({}) == 0);
  CHECK(norm_of({1, infinity()}) == infinity());
  CHECK(is_nan(norm_of({1e300, not_a_number})));
  CHECK(is_nan(norm_of({1e-300, not_a_number})));
}

}  // namespace
}  // namespace lazysparse::detail::math
