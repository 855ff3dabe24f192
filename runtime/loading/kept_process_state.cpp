#include "runtime/loading/kept_process_state.hpp"

#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <system_error>

namespace lazysparse::detail {
namespace {

std::mutex process_state_mutex;

/// Null for SIG_DFL and SIG_IGN.
const void* file_of(const void* function) {
  Dl_info found{};
  return dladdr(function, &found) != 0 ? found.dli_fbase : nullptr;
}

auto handler_of(int signal) {
  struct sigaction now {};
  sigaction(signal, nullptr, &now);
  return now.sa_handler;
}

}  // namespace

KeptProcessState::KeptProcessState(const void* library_function, std::initializer_list<int> signals)
    : lock_(process_state_mutex), library_(file_of(library_function)) {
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
  for (const auto& [signal, action] : dispositions_) {
    const Handler now = handler_of(signal);
    if (now == action.sa_handler || is_of_library(now)) sigaction(signal, &action, nullptr);
  }
}

// Other changes are the application's. A handler that resets its signal, cleans up and raises it
// again would never end if it were put back.
bool KeptProcessState::is_of_library(Handler handler) const {
  return library_ != nullptr && file_of(reinterpret_cast<const void*>(handler)) == library_;
}

// To block the signals would only send them to another thread, with the library's handler.
void KeptProcessState::watch(const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    for (const auto& [signal, action] : dispositions_) {
      if (signal == SIGABRT) continue;  // METIS raises it to unwind when it cannot allocate
      const Handler now = handler_of(signal);
      if (now != action.sa_handler && is_of_library(now)) sigaction(signal, &action, nullptr);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace lazysparse::detail
