// Seeded random loop bodies. A loop overwrites its state in place, in an order that fusion chooses,
// and must still give what stepping through it from the host gives.
#include <array>
#include <random>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/generator.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

using LoopVector = VectorExpr<double>;
using LoopScalar = ScalarExpr<double>;
using LoopState = std::tuple<LoopVector, LoopVector, LoopVector, LoopScalar, LoopScalar>;

/// Small integers stay small integers, so that results are exact in any order of summation.
template <class E>
E kept_small(const E& e) {
  return where(abs(e) > 9, sign(e), e);
}

/// One seed gives one body. With `stepwise`, each operation runs by itself, so nothing is fused.
LoopState random_body(const LoopState& state, const Sparse<double>& A, unsigned seed,
                      bool stepwise) {
  std::mt19937 random(seed);
  const auto& [x, y, z, s, t] = state;
  std::vector<LoopVector> vectors{x, y, z};
  std::vector<LoopScalar> scalars{s, t};
  const auto pick = [&](const auto& from) { return from[random() % from.size()]; };
  const auto add = [&](auto& to, const auto& e) {
    to.push_back(kept_small(e));
    if (stepwise) to.back() = eval(to.back());
  };
  for (auto count = random() % 9; count > 0; --count) {
    const std::array u{pick(vectors), pick(vectors)};
    const std::array c{pick(scalars), pick(scalars)};
    switch (random() % 8) {
      case 0: add(vectors, A * u[0]); break;
      case 1: add(vectors, u[0] - transpose(A) * u[1]); break;
      case 2: add(vectors, u[0] + c[0] * u[1]); break;
      case 3: add(vectors, hadamard(u[0], u[1]) - 1); break;
      case 4: add(vectors, vstack(slice(u[0], {2, x.size()}), slice(u[1], {0, 2}))); break;
      case 5: add(scalars, dot(u[0], u[1])); break;
      case 6: add(scalars, max_value(u[0]) - c[0]); break;
      default: add(scalars, c[0] * c[1] + 2); break;
    }
  }
  return {pick(vectors), pick(vectors), vectors.back(), pick(scalars), scalars.back()};
}

TEST_CASE("random loops match the same steps taken one by one") {
  // A real GPU compiles kernels for each body.
  const unsigned seeds = environment("LAZYSPARSE_DEVICE").starts_with("cuda") ? 20 : 300;
  constexpr Index size = 40;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Generator random(seed, false);
    const auto A = to_sparse<double>(random.sparse(size, size, 20));
    const auto vector = [&] { return to_vector<double>(random.vector(size)); };
    LoopState expected{vector(), vector(), vector(), 2.0, -1.0};
    const int iterations = 5 + static_cast<int>(seed % 4);
    const auto actual = repeat(iterations, expected, [&](auto x, auto y, auto z, auto s, auto t) {
      return random_body({x, y, z, s, t}, A, seed, false);
    });
    for (int k = 0; k < iterations; ++k) expected = random_body(expected, A, seed, true);

    CHECK_MATCHES(std::get<0>(actual), fetch(std::get<0>(expected)));
    CHECK_MATCHES(std::get<1>(actual), fetch(std::get<1>(expected)));
    CHECK_MATCHES(std::get<2>(actual), fetch(std::get<2>(expected)));
    CHECK_MATCHES(std::get<3>(actual), fetch(std::get<3>(expected)));
    CHECK_MATCHES(std::get<4>(actual), fetch(std::get<4>(expected)));
  }
}

}  // namespace
}  // namespace lazysparse::test
