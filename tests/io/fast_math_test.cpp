// A program linked with -Ofast takes subnormal numbers for zero. It may trap for SSE alone, too.
#ifdef __SSE2__

#include <pmmintrin.h>

#include <cmath>
#include <lazysparse/lazysparse.hpp>
#include <limits>

#include "tests/support/context.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

constexpr unsigned flushing = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
constexpr unsigned trapping = _MM_MASK_MASK & ~(_MM_MASK_INVALID | _MM_MASK_OVERFLOW);

/// The result is compared outside, since in these modes a subnormal number equals zero.
template <class Work>
auto in_sse_mode(unsigned mode, const Work& work) {
  struct Mode {
    explicit Mode(unsigned bits) { _mm_setcsr(bits); }
    Mode(const Mode&) = delete;
    Mode& operator=(const Mode&) = delete;
    ~Mode() { _mm_setcsr(before); }
    unsigned before = _mm_getcsr();
  };
  const Mode in_force(mode);
  auto result = work();
  CHECK((_mm_getcsr() & ~unsigned{_MM_EXCEPT_MASK}) == mode);
  return result;
}

TEST_CASE("options of zero are valid where subnormal numbers count as zero") {
  const auto A = Dense<double>::from_columns(2, 2, {2, 0, 0, 4});
  const Vector<double> b{2, 8};
  const Vector<double> x{1, 2};
  CHECK(in_sse_mode(flushing, [&] { return norm(solve(A, b) - x).value(); }) < 1e-12);
  CHECK(in_sse_mode(flushing,
                    [&] { return norm(lstsq(A, b, {.rank_tolerance = 0}) - x).value(); }) < 1e-12);
}

TEST_CASE("subnormal numbers are computed with, although the caller flushes them") {
  constexpr double tiny = 0x1p-1040;
  for (const Context& context : {fresh_context(), Context::cpu({.threads = 3})}) {
    const ContextScope scope(context);
    const Vector<double> x = Vector<double>::constant(200'000, tiny);
    CHECK((in_sse_mode(flushing, [&] { return eval(x * 2.0).to_host(); }) ==
           std::vector(200'000, 2 * tiny)));
    CHECK(in_sse_mode(flushing, [] { return sum(Vector<float>{1} * 0x1p-140).value(); }) ==
          0x1p-140F);
  }
}

TEST_CASE("subnormal numbers are stored, written and read, although the caller flushes them") {
  const Scratch scratch;
  const auto file = scratch.folder() / "tiny.mtx";
  const std::vector<int> places{0, 1};
  const std::vector<float> tiny{0x1p-140F, -0x1p-145F};
  const std::vector<float> back = in_sse_mode(flushing, [&] {
    write_matrix_market(file, Sparse<float>::from_coo(2, 2, places, places, tiny));
    return eval(diagonal(read_sparse<float>(file))).to_host();
  });
  CHECK((back == tiny));
}

TEST_CASE("traps that are set for SSE alone do not fire") {
  const Vector<double> x{-1, 4};
  CHECK(in_sse_mode(trapping, [&] { return sum(where(x > 0, sqrt(x), 0)).value(); }) == 2);
  CHECK(std::isinf(in_sse_mode(trapping, [] { return sum(Vector<float>{1} * 1e40).value(); })));
  const SolveOptions options{.tolerance = std::numeric_limits<double>::quiet_NaN()};
  const auto solve_with_nan = [&] { return eval(solve(identity<double>(2), x, options)); };
  CHECK_THROWS_AS(in_sse_mode(trapping, solve_with_nan), InputError);
}

}  // namespace
}  // namespace lazysparse::test

#endif
