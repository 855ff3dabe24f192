#include "runtime/views/watched_memory.hpp"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <set>
#include <utility>

#include "runtime/views/window.hpp"

namespace lazysparse::detail {
namespace {

std::uintptr_t start_of(std::span<const std::byte> memory) {
  return reinterpret_cast<std::uintptr_t>(memory.data());
}

struct WatchList {
  std::mutex mutex;
  std::set<std::pair<std::uintptr_t, Window*>> by_start;
  /// Of any window so far. It bounds how far before a write the search must begin.
  std::size_t longest = 0;
};

/// Never destroyed, since views may outlive main.
WatchList& watch_list() {
  static auto* const list = new WatchList;
  return *list;
}

}  // namespace

void watch_memory(Window& window) {
  WatchList& list = watch_list();
  const std::lock_guard lock(list.mutex);
  list.by_start.emplace(start_of(window.reach()), &window);
  list.longest = std::max(list.longest, window.reach().size());
}

void stop_watching_memory(Window& window) {
  WatchList& list = watch_list();
  const std::lock_guard lock(list.mutex);
  list.by_start.erase({start_of(window.reach()), &window});
}

void report_written(std::span<const std::byte> memory) {
  WatchList& list = watch_list();
  const std::lock_guard lock(list.mutex);
  const std::uintptr_t start = start_of(memory);
  for (auto entry = list.by_start.lower_bound({start - std::min(start, list.longest), nullptr});
       entry != list.by_start.end() && entry->first < start + memory.size(); ++entry) {
    if (overlap(entry->second->reach(), memory)) entry->second->forget_values();
  }
}

bool overlap(std::span<const std::byte> first, std::span<const std::byte> second) {
  return std::max(start_of(first), start_of(second)) <
         std::min(start_of(first) + first.size(), start_of(second) + second.size());
}

}  // namespace lazysparse::detail
