#include "runtime/loading/kept_process_state.hpp"

#include <chrono>
#include <cstdlib>
#include <system_error>

namespace lazysparse::detail {
namespace {

std::mutex process_state_mutex;

}  // namespace

KeptProcessState::KeptProcessState(std::initializer_list<int> signals)
    : lock_(process_state_mutex) {
  for (const int signal : signals)
    sigaction(signal, nullptr, &dispositions_.emplace_back(Disposition{signal}).action);
  try {
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the end still restores them
  }
  random_state_ =
      initstate(1, reinterpret_cast<char*>(own_random_state_.data()), sizeof own_random_state_);
}

KeptProcessState::~KeptProcessState() {
  watcher_ = {};
  setstate(random_state_);
  for (const auto& [signal, action] : dispositions_) sigaction(signal, &action, nullptr);
}

// To block the signals would only send them to another thread, with the library's handler.
void KeptProcessState::watch(const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    for (const auto& [signal, action] : dispositions_) {
      if (signal == SIGABRT) continue;  // METIS raises it to unwind when it cannot allocate
      struct sigaction now {};
      sigaction(signal, nullptr, &now);
      if (now.sa_handler != action.sa_handler) sigaction(signal, &action, nullptr);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace lazysparse::detail
