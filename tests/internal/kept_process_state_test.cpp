#include "runtime/loading/kept_process_state.hpp"

#include <doctest/doctest.h>

namespace lazysparse::test {
namespace {

volatile std::sig_atomic_t has_been_signalled = 0;

void handler_of_library(int) {}

detail::KeptProcessState keep_from_library() {
  return {reinterpret_cast<const void*>(handler_of_library), {SIGUSR1}};
}

TEST_CASE("a signal reaches the application while a library that took it over is still at work") {
  const auto before = std::signal(SIGUSR1, [](int) { has_been_signalled = 1; });
  {
    const detail::KeptProcessState kept = keep_from_library();
    std::signal(SIGUSR1, handler_of_library);
    for (int attempt = 0; attempt < 60'000 && has_been_signalled == 0; ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      std::raise(SIGUSR1);
    }
  }
  CHECK(has_been_signalled == 1);
  std::signal(SIGUSR1, before);
}

TEST_CASE("a handler that a library puts back for one use only is made lasting at once") {
  const auto before = std::signal(SIGUSR1, [](int) { has_been_signalled = 1; });
  {
    const detail::KeptProcessState kept = keep_from_library();
    struct sigaction action {};
    sigaction(SIGUSR1, nullptr, &action);
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGUSR1, &action, nullptr);
    for (int attempt = 0; attempt < 60'000 && (action.sa_flags & SA_RESETHAND) != 0; ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      sigaction(SIGUSR1, nullptr, &action);
    }
    CHECK((action.sa_flags & SA_RESETHAND) == 0);
  }
  std::signal(SIGUSR1, before);
}

TEST_CASE("a signal that the application resets while a library is at work stays reset") {
  const auto before = std::signal(SIGUSR1, [](int) { has_been_signalled = 1; });
  {
    const detail::KeptProcessState kept = keep_from_library();
    std::signal(SIGUSR1, SIG_DFL);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  CHECK((std::signal(SIGUSR1, before) == SIG_DFL));
}

}  // namespace
}  // namespace lazysparse::test
