// What every routine of the sparse kernels works with.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/cuda/gpu.hpp"

namespace lazysparse::detail::cuda {

struct Resources {
  template <class T>
  [[nodiscard]] Buffer allocate(std::int64_t count) const {
    return pool.allocate(saturating_product(count, sizeof(T)));
  }
  template <class T>
  [[nodiscard]] Buffer zeros(std::int64_t count) const {
    Buffer buffer = allocate<T>(count);
    fill(buffer.data(), 0, count * sizeof(T));
    return buffer;
  }
  /// For a size that a vendor's query gave.
  [[nodiscard]] Buffer workspace(std::size_t bytes) const {
    return pool.allocate(static_cast<std::int64_t>(bytes));
  }

  /// Waits.
  template <class T>
  [[nodiscard]] T read(const T* on_device) const {
    T value{};
    gpu.download(&value, on_device, sizeof(T));
    return value;
  }

  void fill(void* to, int byte, std::int64_t bytes) const;
  void clear(ArrayRef array) const { fill(array.data, 0, array.bytes()); }

  /// A pattern with no entries.
  [[nodiscard]] std::shared_ptr<Pattern> empty_pattern(std::int64_t rows, std::int64_t cols) const;

  Gpu& gpu;
  Pool& pool;
};

/// Throws an InputError that says "index overflow" if `operation` is given too many entries.
void require_indexable(std::string_view operation, std::int64_t entries, std::int64_t most);

}  // namespace lazysparse::detail::cuda
