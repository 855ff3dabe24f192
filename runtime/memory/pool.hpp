// Memory that is recycled in the order of the main stream, so that the steady state allocates none.
#pragma once

#include <cstdint>
#include <functional>
#include <lazysparse/context.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/backend/queue.hpp"
#include "runtime/memory/supplier.hpp"

namespace lazysparse::detail {

class Pool;

/// A block of a pool. It may be dropped while work queued on the main stream still uses it.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer();

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(data_);
  }
  /// At least what was asked for.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  /// The caller's capture in which it was taken, or 0. Only that graph ever writes it.
  [[nodiscard]] std::uint64_t capture() const { return capture_; }

 private:
  friend class Pool;
  void swap(Buffer& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(capture_, other.capture_);
  }

  std::shared_ptr<Pool> pool_;
  void* data_ = nullptr;
  std::int64_t bytes_ = 0;
  std::uint64_t capture_ = 0;
};

class Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// It never holds more than the memory of the queue's target.
  explicit Pool(std::shared_ptr<Queue> queue, Allocator allocator = {});
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  /// Uninitialised, aligned to 256 bytes, and never null. Throws OutOfMemory.
  [[nodiscard]] Buffer allocate(std::int64_t bytes);
  /// Bytes that are not in use now. For choosing a leaner algorithm; not for deterministic mode.
  [[nodiscard]] std::int64_t room() const;

  [[nodiscard]] const Queue& queue() const { return *queue_; }

  /// Called when memory runs out, to drop what can be made again.
  void on_shortage(std::function<void()> make_room);
  void release_idle();
  /// What a capture has taken serves only that capture, until this says that its graph is gone.
  void end_reservation(std::uint64_t capture);
  void count(Statistics& statistics) const;
  /// The most bytes in use since the last call.
  std::int64_t take_recent_peak();

 private:
  friend class Buffer;
  /// A heap for each size.
  using Blocks = std::map<std::int64_t, std::vector<void*>>;

  void* take(std::int64_t bytes, std::uint64_t capture);
  void* take_new(std::int64_t bytes, bool may_release);
  void give_back(void* block, std::int64_t bytes, std::uint64_t capture) noexcept;
  void make_idle(void* block, std::int64_t bytes) noexcept;
  void release_idle_blocks() noexcept;

  std::shared_ptr<Queue> queue_;
  Supplier supplier_;
  std::int64_t limit_;
  std::function<void()> make_room_;
  mutable std::mutex mutex_;
  Blocks idle_;
  /// By capture. They count as in use.
  std::map<std::uint64_t, Blocks> reserved_;
  std::int64_t idle_bytes_ = 0;
  std::int64_t used_bytes_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::int64_t recent_peak_ = 0;
  std::int64_t allocations_ = 0;
};

}  // namespace lazysparse::detail
