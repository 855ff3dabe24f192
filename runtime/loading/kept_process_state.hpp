// Around a call into a library that takes over signals or reseeds rand(), as NVRTC and METIS do.
// Their handlers end or crash the process, and they put the old ones back without flags and masks.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <thread>
#include <vector>

namespace lazysparse::detail {

/// A thread undoes the library's changes to these signals as soon as it sees them. The state of
/// rand() follows at the end. Only one lives at a time, or it would keep another library's state.
class KeptProcessState {
 public:
  /// `library_function` is any function in the file that holds the library's handlers.
  KeptProcessState(const void* library_function, std::initializer_list<int> signals);
  KeptProcessState(const KeptProcessState&) = delete;
  KeptProcessState& operator=(const KeptProcessState&) = delete;
  ~KeptProcessState();

 private:
  struct Disposition {
    int signal = 0;
    struct sigaction action {};
  };

  void repair(const Disposition& kept) const;
  void watch(const std::stop_token& stop) const;

  std::scoped_lock<std::mutex> lock_;
  const void* library_;
  std::vector<Disposition> dispositions_;
  std::jthread watcher_;
  /// As large as the default one, so that a seed gives the usual sequence.
  std::array<std::int32_t, 32> own_random_state_{};
  char* random_state_ = nullptr;
};

}  // namespace lazysparse::detail
