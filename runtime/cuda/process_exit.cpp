#include "runtime/cuda/process_exit.hpp"

#include <atomic>
#include <cstdlib>

namespace lazysparse::detail::cuda {
namespace {

std::atomic<bool> exiting = false;

}  // namespace

void watch_for_exit() {
  std::atexit([] { exiting = true; });
}

bool process_is_exiting() noexcept { return exiting; }

}  // namespace lazysparse::detail::cuda
