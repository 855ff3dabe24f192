#include "runtime/loading/kept_process_state.hpp"

#include <doctest/doctest.h>

namespace lazysparse::test {
namespace {

volatile std::sig_atomic_t has_been_signalled = 0;

TEST_CASE("a signal reaches the application while a library that took it over is still at work") {
  const auto before = std::signal(SIGUSR1, [](int) { has_been_signalled = 1; });
  {
    const detail::KeptProcessState kept{SIGUSR1};
    std::signal(SIGUSR1, SIG_IGN);
    for (int attempt = 0; attempt < 60'000 && has_been_signalled == 0; ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      std::raise(SIGUSR1);
    }
  }
  CHECK(has_been_signalled == 1);
  std::signal(SIGUSR1, before);
}

}  // namespace
}  // namespace lazysparse::test
