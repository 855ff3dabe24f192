// This must be the process's first compilation, so the file's name sorts before the others.
#include <doctest/doctest.h>

#include <csignal>

#include "runtime/cuda/rows/nvrtc_compiler.hpp"

namespace lazysparse::detail::cuda {
namespace {

TEST_CASE("compiling leaves the application's signal handlers as they were") {
  struct sigaction own {};
  own.sa_sigaction = [](int, siginfo_t*, void*) {};
  own.sa_flags = SA_SIGINFO;
  struct sigaction before {};
  REQUIRE(sigaction(SIGTERM, &own, &before) == 0);

  CHECK_FALSE(compile_kernel("__global__ void nothing() {}", 90).empty());

  struct sigaction after {};
  REQUIRE(sigaction(SIGTERM, &before, &after) == 0);
  CHECK((after.sa_sigaction == own.sa_sigaction));
  CHECK((after.sa_flags & (SA_SIGINFO | SA_RESTART)) == SA_SIGINFO);
  sigset_t blocked;
  REQUIRE(pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0);
  CHECK(sigismember(&blocked, SIGTERM) == 0);
}

}  // namespace
}  // namespace lazysparse::detail::cuda
