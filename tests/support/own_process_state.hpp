// An application's signal handler and random stream, which no call of the library may disturb.
#pragma once

#include <doctest/doctest.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <functional>

namespace lazysparse::test {

// NOLINTBEGIN(concurrency-mt-unsafe): rand() is what is tested, on one thread
inline void check_keeps_process_state(const std::function<void()>& work) {
  struct sigaction own {};
  own.sa_sigaction = [](int, siginfo_t*, void*) {};
  own.sa_flags = SA_SIGINFO;
  sigemptyset(&own.sa_mask);
  sigaddset(&own.sa_mask, SIGUSR2);
  constexpr std::array signals{SIGINT, SIGTERM, SIGABRT, SIGXFSZ};
  std::array<struct sigaction, signals.size()> before{};
  for (std::size_t k = 0; k < signals.size(); ++k)
    REQUIRE(sigaction(signals[k], &own, &before[k]) == 0);
  std::srand(5);
  const int next = std::rand();
  std::srand(5);

  work();

  CHECK(std::rand() == next);
  for (std::size_t k = 0; k < signals.size(); ++k) {
    CAPTURE(signals[k]);
    struct sigaction after {};
    REQUIRE(sigaction(signals[k], &before[k], &after) == 0);
    CHECK((after.sa_sigaction == own.sa_sigaction));
    CHECK((after.sa_flags & (SA_SIGINFO | SA_RESTART | SA_NODEFER)) == SA_SIGINFO);
    CHECK(sigismember(&after.sa_mask, SIGUSR2) == 1);
  }
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace lazysparse::test
