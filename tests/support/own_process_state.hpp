// An application's signal handler and random stream, which no call of the library may disturb.
#pragma once

#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>
#include <functional>

namespace lazysparse::test {

// NOLINTBEGIN(concurrency-mt-unsafe): rand() is what is tested, on one thread
inline void check_keeps_process_state(const std::function<void()>& work) {
  struct sigaction own {};
  own.sa_sigaction = [](int, siginfo_t*, void*) {};
  own.sa_flags = SA_SIGINFO;
  struct sigaction before {};
  REQUIRE(sigaction(SIGTERM, &own, &before) == 0);
  std::srand(5);
  const int next = std::rand();
  std::srand(5);

  work();

  CHECK(std::rand() == next);
  struct sigaction after {};
  REQUIRE(sigaction(SIGTERM, &before, &after) == 0);
  CHECK((after.sa_sigaction == own.sa_sigaction));
  CHECK((after.sa_flags & (SA_SIGINFO | SA_RESTART | SA_NODEFER)) == SA_SIGINFO);
  sigset_t blocked;
  REQUIRE(pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0);
  CHECK(sigismember(&blocked, SIGTERM) == 0);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace lazysparse::test
