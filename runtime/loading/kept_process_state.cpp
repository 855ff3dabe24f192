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

bool has_same_options(const struct sigaction& a, const struct sigaction& b) {
  constexpr unsigned flags = SA_RESETHAND | SA_SIGINFO | SA_RESTART | SA_NODEFER | SA_ONSTACK;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&a.sa_mask, signal) != sigismember(&b.sa_mask, signal)) return false;
  }
  return ((a.sa_flags ^ b.sa_flags) & flags) == 0;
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
  for (const Disposition& kept : dispositions_) repair(kept);
}

// Any other change is the application's. A handler that resets its signal, cleans up and raises it
// again would never end if it were put back.
void KeptProcessState::repair(const Disposition& kept) const {
  struct sigaction now {};
  sigaction(kept.signal, nullptr, &now);
  const bool is_own = now.sa_handler == kept.action.sa_handler;
  const bool is_damaged = is_own && !has_same_options(now, kept.action);
  const bool is_taken = !is_own && library_ != nullptr &&
                        file_of(reinterpret_cast<const void*>(now.sa_handler)) == library_;
  if (is_damaged || is_taken) sigaction(kept.signal, &kept.action, nullptr);
}

// To block the signals would only send them to another thread, with the library's handler.
void KeptProcessState::watch(const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    for (const Disposition& kept : dispositions_) {
      if (kept.signal == SIGABRT) continue;  // METIS raises it to unwind when it cannot allocate
      repair(kept);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace lazysparse::detail
