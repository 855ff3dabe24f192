// A context in a static variable may die after the CUDA libraries have shut down.
#pragma once

namespace lazysparse::detail::cuda {

/// To be called once a library has started. Exit handlers run in reverse order, so the exit is then
/// noticed before that library shuts down.
void watch_for_exit();

/// If so, destructors leave the device's objects to the driver.
[[nodiscard]] bool process_is_exiting() noexcept;

}  // namespace lazysparse::detail::cuda
