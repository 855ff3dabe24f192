#include "runtime/views/window.hpp"

#include <fmt/format.h>

#include <cstring>
#include <lazysparse/errors.hpp>
#include <vector>

#include "runtime/language/transfer.hpp"
#include "runtime/views/watched_memory.hpp"

namespace lazysparse::detail {
namespace {

void copy_on_host(const LineCopy& copy) {
  copy.for_each_line([&](void* to, const void* from) { std::memcpy(to, from, copy.line_bytes); });
}

}  // namespace

void check_address(std::string_view operation, std::string_view array, Engine& engine,
                   Memory memory, RawArray items) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: the array of {} {}", operation, array, cause));
  };
  const EngineLock lock(engine);
  Queue& queue = *engine.backend.queue;
  if (memory == Memory::device && !engine.target.is_gpu()) {
    refuse("is said to be on a device, but the context is a CPU's. Use a GPU's context.");
  }
  if (items.size == 0) return;
  if (items.data == nullptr) refuse("is a null pointer.");
  if (queue.is_in(memory, items.data)) return;
  constexpr std::string_view mark = "{.memory = Memory::device}, or LAZYSPARSE_ON_DEVICE in C";
  refuse(memory == Memory::host
             ? fmt::format("is on a device. Pass {}.", mark)
             : fmt::format("is not in the memory of {}. For an array on the host, leave out {}.",
                           queue.location(), mark));
}

Window::Window(std::shared_ptr<Engine> engine, Element element, untyped::Borrowed items,
               Lines lines, Memory memory, Refresh refresh)
    : engine_(std::move(engine)),
      element_(element),
      items_(items),
      lines_(lines),
      memory_(memory),
      refresh_(refresh) {
  if (refresh_ == Refresh::when_changed) watch_memory(*this);
}

Window::~Window() {
  if (refresh_ == Refresh::when_changed) stop_watching_memory(*this);
}

bool Window::is_on_device() const { return memory_ == Memory::device || !engine_->target.is_gpu(); }

std::span<const std::byte> Window::reach() const {
  return {static_cast<const std::byte*>(address()),
          static_cast<std::size_t>(items_.size * size_of(element_))};
}

std::string_view Window::reason_for_copy(Device reader) const {
  if (size() == 0) return {};
  if (reader == Device::cuda && memory_ == Memory::host) return "it is on the host";
  if (reader == Device::cpu && memory_ == Memory::device) return "it is on a GPU";
  if (has_gaps()) return "its leading dimension leaves gaps";
  const auto place = reinterpret_cast<std::uintptr_t>(items_.data);
  if (reader == Device::cpu) {
    return place % size_of(element_) == 0 ? "" : "it is not aligned to the size of an entry";
  }
  // cuSPARSE is silently wrong on some arrays that are less aligned than cudaMalloc's.
  return place % 256 == 0 ? "" : "it is not aligned to 256 bytes";
}

LineCopy Window::packing(void* packed) const {
  const std::int64_t item = size_of(element_);
  const std::int64_t line = lines_.length * item;
  return {packed, line, address(), lines_.stride * item, line, lines_.count};
}

LineCopy Window::unpacking(const void* packed) const {
  const std::int64_t item = size_of(element_);
  const std::int64_t line = lines_.length * item;
  return {address(), lines_.stride * item, packed, line, line, lines_.count};
}

ArrayPtr Window::read_afresh() const {
  if (size() == 0) return upload(*engine_, element_, nullptr, 0);
  if (reason_for_copy(engine_->target.device).empty()) {
    return std::make_shared<const Array>(ArrayRef{address(), size(), element_});
  }
  if (!is_on_device()) {
    if (!has_gaps()) return upload(*engine_, element_, address(), size());
    std::vector<std::byte> packed(size() * size_of(element_));
    copy_on_host(packing(packed.data()));
    return upload(*engine_, element_, packed.data(), size());
  }
  const ArrayRef items{address(), size(), element_};
  if (!has_gaps()) return copy_of(*engine_, items);
  const EngineLock lock(*engine_);
  auto packed = std::make_shared<const Array>(*engine_->backend.pool, element_, size());
  engine_->backend.queue->copy_lines(packing(packed->items.data));
  return packed;
}

ArrayPtr Window::read() {
  // No call of changed() can reach a graph, so it takes the values for new at every launch.
  if (refresh_ == Refresh::on_each_run || engine_->capture() != 0) return read_afresh();
  std::unique_lock lock(mutex_);
  if (latest_) return latest_;
  const std::int64_t changes = changes_;
  lock.unlock();
  ArrayPtr items = read_afresh();
  lock.lock();
  if (changes != changes_) return items;
  if (!latest_) latest_ = items;
  return latest_;
}

ArrayPtr Window::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

void Window::forget_values() {
  const std::lock_guard lock(mutex_);
  latest_.reset();
  ++changes_;
}

void Window::write(const ArrayPtr& source) {
  const ArrayRef& items = source->items;
  const std::int64_t bytes = items.bytes();
  if (bytes == 0) return;
  if (is_on_device()) {
    const EngineLock lock(*engine_);
    engine_->callers_graphs.pin(source);
    Queue& queue = *engine_->backend.queue;
    has_gaps() ? queue.copy_lines(unpacking(items.data)) : queue.copy(address(), items.data, bytes);
  } else if (has_gaps()) {
    std::vector<std::byte> packed(bytes);
    download(*engine_, packed.data(), items.data, bytes);
    copy_on_host(unpacking(packed.data()));
  } else {
    download(*engine_, address(), items.data, bytes);
  }
  report_written(reach());
}

}  // namespace lazysparse::detail
