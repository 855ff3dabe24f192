// The caller's array behind a view: how it is read into a context, and written from there.
#pragma once

#include <cstdint>
#include <lazysparse/detail/view_terms.hpp>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "runtime/backend/queue.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

/// Throws InputError unless the array is where the caller says, as far as the engine can tell.
void check_address(std::string_view operation, std::string_view array, Engine& engine,
                   Memory memory, RawArray items);

class Window {
 public:
  /// Runs of adjacent items, each `stride` items after the one before.
  struct Lines {
    std::int64_t count = 1;
    std::int64_t length = 0;
    std::int64_t stride = length;
  };

  /// When to take the values for new. Matrices wait to be told, as much is kept for their values.
  enum class Refresh { on_each_run, when_changed };

  Window(std::shared_ptr<Engine> engine, Element element, untyped::Borrowed items, Lines lines,
         Memory memory, Refresh refresh);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] const std::shared_ptr<Engine>& engine() const { return engine_; }
  [[nodiscard]] bool is_writable() const { return items_.is_writable; }
  [[nodiscard]] bool starts_with(const Window& other) const { return address() == other.address(); }
  /// The caller's memory, gaps included.
  [[nodiscard]] std::span<const std::byte> reach() const;
  /// Why that kind of device cannot read it where it is. Empty if it can.
  [[nodiscard]] std::string_view reason_for_copy(Device reader) const;

  /// The items, without gaps. They may be the caller's own, so no result may keep them.
  [[nodiscard]] ArrayPtr read();
  /// What `read` would give without doing anything, or null.
  [[nodiscard]] ArrayPtr latest() const;
  void forget_values();
  /// The items are of its engine, as many as it has, and not its own.
  void write(const ArrayPtr& source);

 private:
  [[nodiscard]] ArrayPtr read_afresh() const;
  /// Whether the engine's kernels can reach it.
  [[nodiscard]] bool is_on_device() const;
  [[nodiscard]] bool has_gaps() const { return lines_.count > 1 && lines_.stride > lines_.length; }
  [[nodiscard]] std::int64_t size() const { return lines_.count * lines_.length; }
  [[nodiscard]] void* address() const { return const_cast<void*>(items_.data); }
  [[nodiscard]] LineCopy packing(void* packed) const;
  [[nodiscard]] LineCopy unpacking(const void* packed) const;

  std::shared_ptr<Engine> engine_;
  Element element_;
  untyped::Borrowed items_;
  Lines lines_;
  Memory memory_;
  Refresh refresh_;

  /// Taken under lock_graph, so never held while the engine is waited for.
  mutable std::mutex mutex_;
  ArrayPtr latest_;
  std::int64_t changes_ = 0;
};

}  // namespace lazysparse::detail
