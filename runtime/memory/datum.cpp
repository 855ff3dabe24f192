#include "runtime/memory/datum.hpp"

#include <atomic>
#include <new>
#include <utility>

namespace lazysparse::detail {
namespace {
std::atomic<std::uint64_t> ids = 1;
}

void Obituaries::add(std::uint64_t id) noexcept {
  const std::lock_guard lock(mutex_);
  try {
    ids_.push_back(id);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): eviction gets to it later
  }
}

std::vector<std::uint64_t> Obituaries::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(ids_, {});
}

std::uint64_t Datum::next_id() { return ids.load(); }

Datum::Datum() : id_(ids.fetch_add(1, std::memory_order_relaxed)) {}

Datum::~Datum() {
  if (obituaries_) obituaries_->add(id_);
}

}  // namespace lazysparse::detail
