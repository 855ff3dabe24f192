// In a child of fork, GCC's OpenMP waits for ever for the threads that the parent had started.
#pragma once

#include <pthread.h>

namespace lazysparse::detail {

/// Whether the process has forked since the first call. Ask before any work that may start
/// OpenMP's threads, and use only this thread if it has.
inline bool has_lost_threads() {
  static bool is_child = false;
  [[maybe_unused]] static const int watch =
      ::pthread_atfork(nullptr, nullptr, [] { is_child = true; });
  return is_child;
}

}  // namespace lazysparse::detail
