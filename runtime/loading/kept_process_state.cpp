#include "runtime/loading/kept_process_state.hpp"

#include <cstdlib>

namespace lazysparse::detail {
namespace {

std::mutex process_state_mutex;

}  // namespace

KeptProcessState::KeptProcessState(std::initializer_list<int> signals)
    : lock_(process_state_mutex) {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : signals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    actions_.emplace_back(signal, action);
    // METIS raises this one to unwind when it cannot allocate.
    if (signal != SIGABRT) sigaddset(&held, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held, &mask_);
  random_state_ =
      initstate(1, reinterpret_cast<char*>(own_random_state_.data()), sizeof own_random_state_);
}

KeptProcessState::~KeptProcessState() {
  setstate(random_state_);
  for (const auto& [signal, action] : actions_) sigaction(signal, &action, nullptr);
  pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

}  // namespace lazysparse::detail
