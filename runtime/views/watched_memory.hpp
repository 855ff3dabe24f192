// Which of the caller's memory has values kept for it, so that a write reaches every view of it.
#pragma once

#include <cstddef>
#include <span>

namespace lazysparse::detail {

class Window;

/// The window must be taken off again before it dies.
void watch_memory(Window& window);
void stop_watching_memory(Window& window);

/// The watched windows that reach into it forget their values.
void report_written(std::span<const std::byte> memory);

[[nodiscard]] bool overlap(std::span<const std::byte> first, std::span<const std::byte> second);

}  // namespace lazysparse::detail
