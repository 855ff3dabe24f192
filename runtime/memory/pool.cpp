#include "runtime/memory/pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <lazysparse/errors.hpp>
#include <new>

#include "compiler/print/quantities.hpp"

namespace lazysparse::detail {
namespace {

/// Sixteen sizes for each power of two: little waste, and few enough that blocks find a next use.
std::int64_t size_class(std::int64_t bytes) {
  constexpr std::int64_t smallest = 256;
  const auto power = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  const std::int64_t step = std::max(smallest, power / 16);
  return std::max(smallest, (bytes + step - 1) / step * step);
}

/// The lowest address goes first. Then work that repeats soon meets the same addresses again, and
/// so its graphs, whatever the order in which it gives blocks back.
void push_block(std::vector<void*>& heap, void* block) {
  heap.push_back(block);
  std::ranges::push_heap(heap, std::greater{});
}

void* pop_block(std::map<std::int64_t, std::vector<void*>>& blocks, std::int64_t bytes) {
  const auto found = blocks.find(bytes);
  if (found == blocks.end() || found->second.empty()) return nullptr;
  std::ranges::pop_heap(found->second, std::greater{});
  void* const block = found->second.back();
  found->second.pop_back();
  return block;
}

}  // namespace

Buffer::~Buffer() {
  if (pool_) pool_->give_back(data_, bytes_, capture_);
}

Pool::Pool(std::shared_ptr<Queue> queue, Allocator allocator)
    : queue_(std::move(queue)),
      supplier_(*queue_, std::move(allocator)),
      limit_(queue_->target().memory_bytes) {}

Pool::~Pool() { release_idle_blocks(); }

Buffer Pool::allocate(std::int64_t bytes) {
  Buffer buffer;
  if (bytes >= 0 && bytes <= limit_) {
    buffer.bytes_ = size_class(bytes);
    buffer.capture_ = queue_->capture();
    buffer.data_ = take(buffer.bytes_, buffer.capture_);
    if (buffer.data_ == nullptr && make_room_ && buffer.capture_ == 0) {
      make_room_();
      buffer.data_ = take(buffer.bytes_, 0);
    }
  }
  if (buffer.data_ == nullptr) {
    const bool is_within_limit =
        buffer.bytes_ > 0 && buffer.bytes_ <= room() && buffer.capture_ == 0;
    throw OutOfMemory(
        fmt::format("Out of memory on {}: {} bytes are needed, with {} of {} in use. {}",
                    queue_->location(), bytes, bytes_text(static_cast<double>(limit_ - room())),
                    bytes_text(static_cast<double>(limit_)),
                    is_within_limit ? "The allocator refused them: free some values, or memory "
                                      "that other contexts or programs hold."
                                    : "Free some values, or raise the context's memory limit."));
  }
  buffer.pool_ = shared_from_this();
  return buffer;
}

void* Pool::take(std::int64_t bytes, std::uint64_t capture) {
  const std::lock_guard lock(mutex_);
  if (capture != 0) {
    if (void* reserved = pop_block(reserved_[capture], bytes)) return reserved;
  }
  void* block = pop_block(idle_, bytes);
  if (block != nullptr) {
    idle_bytes_ -= bytes;
  } else {
    block = take_new(bytes, capture == 0);  // to release is to wait, which ends a capture
    if (block == nullptr) return nullptr;
    ++allocations_;
  }
  used_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
  recent_peak_ = std::max(recent_peak_, used_bytes_);
  return block;
}

void* Pool::take_new(std::int64_t bytes, bool may_release) {
  if (used_bytes_ + bytes > limit_) return nullptr;
  const bool exceeds_limit = used_bytes_ + idle_bytes_ + bytes > limit_;
  if (!may_release) return exceeds_limit ? nullptr : supplier_.allocate(bytes);
  // Idle blocks of sizes that have gone out of use must not pile up.
  const std::int64_t most_idle = std::max(std::int64_t{256} << 20, 2 * peak_bytes_);
  if (idle_bytes_ > most_idle || exceeds_limit) release_idle_blocks();
  void* block = supplier_.allocate(bytes);
  if (block != nullptr || idle_bytes_ == 0) return block;
  release_idle_blocks();
  return supplier_.allocate(bytes);
}

void Pool::give_back(void* block, std::int64_t bytes, std::uint64_t capture) noexcept {
  const std::lock_guard lock(mutex_);
  const auto reservation = reserved_.find(capture);
  if (reservation == reserved_.end()) return make_idle(block, bytes);
  try {
    push_block(reservation->second[bytes], block);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the graph needs the block
  }
}

void Pool::make_idle(void* block, std::int64_t bytes) noexcept {
  used_bytes_ -= bytes;
  try {
    push_block(idle_[bytes], block);
    idle_bytes_ += bytes;
  } catch (const std::bad_alloc&) {
    supplier_.release(block, bytes);
  }
}

void Pool::end_reservation(std::uint64_t capture) {
  const std::lock_guard lock(mutex_);
  const auto reservation = reserved_.extract(capture);
  if (reservation.empty()) return;
  for (const auto& [bytes, blocks] : reservation.mapped()) {
    for (void* block : blocks) make_idle(block, bytes);
  }
}

void Pool::release_idle_blocks() noexcept {
  for (const auto& [bytes, blocks] : idle_) {
    for (void* block : blocks) supplier_.release(block, bytes);
  }
  idle_.clear();
  idle_bytes_ = 0;
}

void Pool::release_idle() {
  const std::lock_guard lock(mutex_);
  release_idle_blocks();
}

std::int64_t Pool::room() const {
  const std::lock_guard lock(mutex_);
  return limit_ - used_bytes_;
}

void Pool::on_shortage(std::function<void()> make_room) { make_room_ = std::move(make_room); }

std::int64_t Pool::take_recent_peak() {
  const std::lock_guard lock(mutex_);
  return std::exchange(recent_peak_, used_bytes_);
}

void Pool::count(Statistics& statistics) const {
  const std::lock_guard lock(mutex_);
  statistics.device_allocations = allocations_;
  statistics.bytes_in_use = used_bytes_;
  statistics.peak_bytes = peak_bytes_;
}

}  // namespace lazysparse::detail
