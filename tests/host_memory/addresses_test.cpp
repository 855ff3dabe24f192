// Direct solves under `ulimit -v`, where OpenBLAS would wait for ever for a buffer.
#include <doctest/doctest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <latch>
#include <lazysparse/lazysparse.hpp>

namespace lazysparse::test {
namespace {

constexpr rlim_t plenty = rlim_t{1} << 40;
/// Less than one more buffer of OpenBLAS, and far more than these factors.
constexpr rlim_t few = rlim_t{100} << 20;

void leave_addresses(rlim_t bytes) {
  rlim_t pages = 0;
  REQUIRE((std::ifstream("/proc/self/statm") >> pages));
  rlimit limit{};
  REQUIRE(getrlimit(RLIMIT_AS, &limit) == 0);
  limit.rlim_cur = std::min(pages * sysconf(_SC_PAGESIZE) + bytes, limit.rlim_max);
  REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
}

/// With full blocks on the diagonal. Only wide ones make CHOLMOD call the BLAS.
double error_by(Method method, int width = 120) {
  const ContextScope scope(Context::cpu({.threads = 1}));
  const auto ones = hstack(Vector<double>::constant(width, 1));
  const Sparse<double> block = sparse(ones * transpose(ones)) + identity<double>(width);
  const Sparse<double> M = kron(identity<double>(1200 / width), block);
  const Vector<double> x = random_uniform<double>(M.rows(), 1);
  return norm(solve(M, M * x, {.method = method}) - x).value();
}

void check_direct_methods() {
  for (const Method method : {Method::cholesky, Method::lu, Method::automatic})
    CHECK(error_by(method) < 1e-9);
}

// They are skipped unless chosen, since each needs a process of its own.
TEST_CASE("addresses run short before the first factors" * doctest::skip()) {
  std::vector<char> applications_own;
  applications_own.reserve(std::size_t{2} << 30);
  leave_addresses(few);
  check_direct_methods();
}

TEST_CASE("addresses run short between factors that need no BLAS and others" * doctest::skip()) {
  leave_addresses(plenty);
  CHECK(error_by(Method::cholesky, 4) < 1e-9);
  leave_addresses(few);
  check_direct_methods();
}

TEST_CASE("addresses run short after one thread's factors, and two then solve" * doctest::skip()) {
  check_direct_methods();
  std::latch started(3);
  std::latch limited(1);
  const auto largest_error = [&] {
    double largest = error_by(Method::cg);  // gives the thread its heap
    started.count_down();
    limited.wait();
    for (int run = 0; run < 10; ++run) largest = std::max(largest, error_by(Method::cholesky));
    return largest;
  };
  auto first = std::async(std::launch::async, largest_error);
  auto second = std::async(std::launch::async, largest_error);
  started.arrive_and_wait();
  leave_addresses(few);
  limited.count_down();
  CHECK(first.get() < 1e-5);
  CHECK(second.get() < 1e-5);
}

}  // namespace
}  // namespace lazysparse::test
