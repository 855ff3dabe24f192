// Around a call into a library that takes over signals or reseeds rand(), as NVRTC and METIS do.
// Both put handlers back without their flags and masks.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <utility>
#include <vector>

namespace lazysparse::detail {

/// Puts back the handlers of these signals and the state of rand(). Until then this thread holds
/// the signals back, except SIGABRT. Only one lives at a time, or it would keep another library's
/// state.
class KeptProcessState {
 public:
  explicit KeptProcessState(std::initializer_list<int> signals);
  KeptProcessState(const KeptProcessState&) = delete;
  KeptProcessState& operator=(const KeptProcessState&) = delete;
  ~KeptProcessState();

 private:
  std::scoped_lock<std::mutex> lock_;
  std::vector<std::pair<int, struct sigaction>> actions_;
  sigset_t mask_{};
  /// As large as the default one, so that a seed gives the usual sequence.
  std::array<std::int32_t, 32> own_random_state_{};
  char* random_state_ = nullptr;
};

}  // namespace lazysparse::detail
