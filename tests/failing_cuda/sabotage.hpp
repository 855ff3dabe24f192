// What the tests share with the calls that stand between the library and CUDA.
#pragma once

#include <atomic>
#include <functional>
#include <set>
#include <string>

#include "tests/conformance/faults.hpp"

namespace lazysparse::test {

struct Sabotage {
  [[nodiscard]] bool has_room() const { return countdown == nullptr || countdown->has_room(); }
  [[nodiscard]] bool call_fails() const { return countdown != nullptr && countdown->call_fails(); }

  Countdown* countdown = nullptr;
  /// Runs before each launch of our kernels, and before each call to a vendor's routine.
  std::function<void()> before_work;
  bool compilation_fails = false;
  std::atomic<int> refused_compilations = 0;
  /// Of the libraries.
  std::set<std::string> failed_functions;
  /// Blocks of memory, executable graphs, and the libraries' handles and descriptors.
  std::int64_t live_objects = 0;
};

inline Sabotage sabotage;

}  // namespace lazysparse::test
