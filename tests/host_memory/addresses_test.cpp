// Direct solves under `ulimit -v`, where OpenBLAS would wait for ever for a buffer. With
// LAZYSPARSE_TEST_ULIMIT=d, under `ulimit -d`.
#include <doctest/doctest.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <future>
#include <latch>
#include <lazysparse/lazysparse.hpp>
#include <sstream>
#include <thread>

#include "tests/host_memory/failing_new.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/laplacian.hpp"

namespace lazysparse::test {
namespace {

constexpr rlim_t plenty = rlim_t{1} << 40;
/// Less than one more buffer of OpenBLAS, and far more than these factors.
constexpr rlim_t few = rlim_t{100} << 20;

void leave_addresses(rlim_t bytes) {
  const bool limits_data = environment("LAZYSPARSE_TEST_ULIMIT") == "d";
  const int resource = limits_data ? RLIMIT_DATA : RLIMIT_AS;
  std::array<rlim_t, 6> pages{};  // from all that are mapped to those of data
  std::ifstream sizes("/proc/self/statm");
  for (rlim_t& count : pages) REQUIRE((sizes >> count));
  const rlim_t used = (limits_data ? pages.back() : pages.front()) * sysconf(_SC_PAGESIZE);
  rlimit limit{};
  REQUIRE(getrlimit(resource, &limit) == 0);
  limit.rlim_cur = std::min(used + bytes, limit.rlim_max);
  REQUIRE(setrlimit(resource, &limit) == 0);
}

double error_by(Method method, int side = 16, int threads = 1) {
  const ContextScope scope(Context::cpu({.threads = threads}));
  const Sparse<double> M = laplacian(side);
  const Vector<double> x = random_uniform<double>(M.rows(), 1);
  return norm(solve(M, M * x, {.method = method}) - x).value();
}

void check_direct_methods() {
  for (const Method method : {Method::cholesky, Method::lu, Method::automatic})
    CHECK(error_by(method) < 1e-9);
}

bool is_loaded(std::string_view library) {
  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  return maps.str().find(library) != std::string::npos;
}

bool plan_names_cholmod() {
  const ContextScope scope(Context::cpu({.threads = 1}));
  const Sparse<double> M = laplacian(16);
  return explain(solve(M, row_sums(M), {.method = Method::cholesky})).text().find("cholmod") !=
         std::string::npos;
}

bool nothing_else_keeps_suitesparse_out() {
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    REQUIRE(getrlimit(resource, &limit) == 0);
    if (limit.rlim_cur < plenty) return false;
  }
  return environment("LAZYSPARSE_WITHOUT").empty();
}

// They are skipped unless chosen, since each needs a process of its own.
TEST_CASE("addresses run short before the first factors" * doctest::skip()) {
  std::vector<char> applications_own;  // makes the limit high, with little room under it
  applications_own.reserve(std::size_t{2} << 30);
  leave_addresses(few);
  check_direct_methods();
  CHECK_FALSE(is_loaded("libcholmod"));
  CHECK_FALSE(plan_names_cholmod());

  leave_addresses(plenty);
  check_direct_methods();
  if (nothing_else_keeps_suitesparse_out())
    CHECK(is_loaded("libcholmod") == BUILT_WITH_SUITESPARSE);
  CHECK(plan_names_cholmod() == is_loaded("libcholmod"));
}

TEST_CASE("addresses run short with LAZYSPARSE_WITHOUT misspelt" * doctest::skip()) {
  const ScopedVariable without("LAZYSPARSE_WITHOUT", "suitsparse");
  leave_addresses(few);
  CHECK_THROWS_WITH_AS(error_by(Method::cholesky), doctest::Contains("suitsparse"), InputError);
}

TEST_CASE("addresses run short for threads with large stacks" * doctest::skip()) {
  pthread_attr_t large;
  REQUIRE(pthread_attr_init(&large) == 0);
  REQUIRE(pthread_attr_setstacksize(&large, std::size_t{1} << 30) == 0);
  REQUIRE(pthread_setattr_default_np(&large) == 0);
  pthread_attr_destroy(&large);
  // It would be enough with stacks of the usual size.
  leave_addresses((400 + rlim_t{150} * std::thread::hardware_concurrency()) << 20);
  check_direct_methods();
  CHECK_FALSE(is_loaded("libcholmod"));
}

TEST_CASE("addresses run short while SuiteSparse is half loaded" * doctest::skip()) {
  const ContextScope scope(Context::cpu({.threads = 1}));
  const Sparse<double> M = laplacian(5);
  // What is done only once would shorten the next attempt, whose refusal would come too late.
  static_cast<void>(plan_names_cholmod());
  bool was_reached = true;
  for (std::int64_t k = 0; was_reached && !is_loaded("libcholmod"); ++k) {
    Context::current().clear_caches();
    refuse_all_after(k);
    try {
      static_cast<void>(factorize(M, {.method = Method::cholesky}));
      was_reached = stop_refusing();
    } catch (const std::exception&) {
      REQUIRE(stop_refusing());
    }
  }
  leave_addresses(few);
  check_direct_methods();
}

TEST_CASE("addresses run short between factors that need no BLAS and others" * doctest::skip()) {
  CHECK(error_by(Method::cholesky, 5) < 1e-9);
  leave_addresses(few);
  check_direct_methods();
}

TEST_CASE("addresses run short during a factorisation on two threads" * doctest::skip()) {
  // Freed blocks would otherwise stay with malloc, and serve every later request.
  mallopt(M_MMAP_THRESHOLD, 1 << 16);
  const auto solves = [] {
    try {
      CHECK(error_by(Method::cholesky, 16, 2) < 1e-9);
      return true;
    } catch (const OutOfMemory&) {
      return false;
    } catch (const std::bad_alloc&) {
      return false;
    } catch (const SolveError& error) {
      CHECK(error.what() == doctest::Contains("memory"));
      return false;
    }
  };
  REQUIRE(solves());
  int refusals = 0;
  for (rlim_t room = rlim_t{1} << 20; leave_addresses(room), !solves(); room += 1 << 18) {
    REQUIRE(++refusals < 1000);
  }
  CHECK(refusals > 0);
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
