// What a solve says when its factors find no room.
#include <doctest/doctest.h>

#include <lazysparse/lazysparse.hpp>
#include <new>

#include "tests/host_memory/failing_new.hpp"
#include "tests/support/laplacian.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE("factors that the host refuses quote the refusal, since the context has room") {
  for (const Method method : {Method::lu, Method::qr}) {
    CAPTURE(method);
    int quotes = 0;
    bool has_failed = true;
    for (std::int64_t k = 0; has_failed; ++k) {
      const ContextScope scope(Context::cpu({.threads = 1}));
      const auto A = Dense<double>::from_columns(2, 2, {4, 1, 2, 3});
      const auto x = solve(A, Vector<double>{1, 2}, {method});
      std::string message;
      refuse_allocation_after(k);
      try {
        static_cast<void>(eval(x));
      } catch (const SolveError& error) {
        message = error.what();
      } catch (const OutOfMemory&) {
        message.clear();
      } catch (const std::bad_alloc&) {
        message.clear();
      }
      has_failed = stop_refusing();
      if (message.empty()) continue;
      ++quotes;
      CHECK(message.c_str() == doctest::Contains("What was refused: "));
    }
    CHECK(quotes > 0);
  }
}

TEST_CASE("factors that cannot fit do not quote what a preconditioner was refused") {
  const ContextScope roomy(Context::cpu());
  const Context tight = Context::cpu({.threads = 1, .memory_limit = 2'500'000});
  const Sparse<double> A = laplacian(18).to(tight);
  const ContextScope scope(tight);
  const std::string message = message_of<SolveError>(
      [&] { return eval(solve(A, row_sums(A), {.preconditioner = Preconditioner::ilu})); });
  CAPTURE(message);
  CHECK(contains(message, "failed: the factors would not fit"));
  CHECK(contains(message, "its preconditioner would not fit"));
  CHECK_FALSE(contains(message, "What was refused"));
}

TEST_CASE("square QR that cannot fit gives its own size, and not that of LU") {
  constexpr std::int64_t size = 500;
  const ContextScope scope(Context::cpu({.memory_limit = 7'000'000}));
  const auto A =
      Dense<double>::from_columns(size, size, random_normal<double>(size * size, 1).to_host());
  const auto b = Vector<double>::constant(size, 1);
  const doctest::Contains figure("They take about 8 MB");
  CHECK_THROWS_WITH_AS(static_cast<void>(eval(lstsq(A, b, {.method = Method::qr}))), figure,
                       SolveError);
  CHECK_THROWS_WITH_AS(static_cast<void>(eval(solve(A, b, {Method::qr}))), figure, SolveError);
}

}  // namespace
}  // namespace lazysparse::test
