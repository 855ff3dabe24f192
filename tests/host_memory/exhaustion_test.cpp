// Each allocation by `new` fails in turn. It replaces that operator, and so is a program of its
// own.
#include <doctest/doctest.h>

#include <cstdlib>
#include <functional>
#include <lazysparse/lazysparse.hpp>
#include <new>
#include <utility>

namespace {

constexpr std::int64_t no_failure = -1;
thread_local std::int64_t allocations_until_failure = no_failure;

}  // namespace

// A sanitizer's own version of this form would not go through the other.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  const bool fails = allocations_until_failure == 0;
  if (allocations_until_failure != no_failure) --allocations_until_failure;
  return fails ? nullptr : std::malloc(bytes == 0 ? 1 : bytes);
}
void* operator new(std::size_t bytes) {
  void* const block = operator new(bytes, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  std::free(block);
}

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

/// `returning_u` must give `u` back.
void fail_allocations(int stride, const std::function<V(const S&, const V&)>& returning_u) {
  const std::vector<double> entries{1, 2, 3};
  std::int64_t refusals = 0;
  for (std::int64_t k = 0;; k += stride) {
    const ContextScope scope(Context::cpu({.threads = 1}));
    const S A = S::from_csr(3, 3, {0, 2, 3, 5}, {0, 2, 1, 0, 2}, {4, 1, 5, 1, 3});
    const V u(entries);
    V target = u;
    allocations_until_failure = k;
    try {
      target = returning_u(A, u);
    } catch (const OutOfMemory&) {
      ++refusals;
    } catch (const SolveError& error) {
      CHECK(error.what() == doctest::Contains("would not fit in memory"));
      ++refusals;
    } catch (const std::bad_alloc&) {
      ++refusals;
    }
    const bool has_failed = std::exchange(allocations_until_failure, no_failure) == no_failure;
    CAPTURE(k);
    REQUIRE((norm(target - u) + norm(returning_u(A, u) - u)).value() < 1e-9);
    if (!has_failed) break;
  }
  CHECK(refusals > 100);
}

TEST_CASE("a product survives the failure of any allocation on the host") {
  fail_allocations(1, [](const S& A, const V& u) -> V {
    return eval(transpose(A) * A + A) * u - transpose(A) * (A * u) - A * u + u;
  });
}

TEST_CASE("a loop survives the failure of any allocation on the host") {
  fail_allocations(1, [](const S& A, const V& u) -> V {
    return repeat(3, u, [&](auto x) { return A * x - A * u + u; });
  });
}

TEST_CASE("a solve survives the failure of every seventh allocation on the host") {
  fail_allocations(7, [](const S& A, const V& u) -> V { return solve(A, A * u); });
}

}  // namespace
}  // namespace lazysparse::test
