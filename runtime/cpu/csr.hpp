// Views of index arrays and patterns. Hot routines are compiled for two kinds: all indices narrow,
// and each array of any width.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "runtime/cpu/team.hpp"
#include "runtime/kernels/sorted_search.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail::cpu {

class AnyIndices {
 public:
  AnyIndices() = default;
  AnyIndices(void* data, bool wide) : data_(data), wide_(wide) {}
  explicit AnyIndices(ArrayRef array) : AnyIndices(array.data, array.element == Element::i64) {}

  std::int64_t operator[](std::int64_t k) const {
    return wide_ ? static_cast<std::int64_t*>(data_)[k] : static_cast<std::int32_t*>(data_)[k];
  }
  void set(std::int64_t k, std::int64_t index) const {
    if (wide_) {
      static_cast<std::int64_t*>(data_)[k] = index;
    } else {
      static_cast<std::int32_t*>(data_)[k] = static_cast<std::int32_t>(index);
    }
  }
  template <class Index>
  void copy_from(std::span<const Index> indices, std::int64_t first) const {
    if (wide_) {
      std::ranges::copy(indices, static_cast<std::int64_t*>(data_) + first);
    } else {
      std::ranges::copy(indices, static_cast<std::int32_t*>(data_) + first);
    }
  }

 private:
  void* data_ = nullptr;
  bool wide_ = false;
};

/// The first position in `range` whose index is at least `index`, or else its end.
template <class Indices>
std::int64_t first_at_least(Indices sorted, Range range, std::int64_t index) {
  return detail::first_at_least(sorted, range.begin, range.end, index);
}

/// The position of `index` in `range`, or -1.
template <class Indices>
std::int64_t position_of(Indices sorted, Range range, std::int64_t index) {
  return find_sorted(sorted, range.begin, range.end, index);
}

template <class Indices>
struct Csr {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  Indices offsets{};
  Indices columns{};

  [[nodiscard]] Range entries_of(std::int64_t row) const {
    return {offsets[row], offsets[row + 1]};
  }
  [[nodiscard]] std::int64_t row_of(std::int64_t entry) const {
    return first_at_least(offsets, {0, rows}, entry + 1) - 1;
  }
};

using AnyCsr = Csr<AnyIndices>;
using NarrowCsr = Csr<const std::int32_t*>;

inline RowOperand as_operand(const Pattern& pattern) {
  return {.data = pattern.columns.data(),
          .offsets = pattern.offsets.data(),
          .size = pattern.entries,
          .rows = pattern.rows,
          .wide = pattern.is_wide()};
}

inline AnyCsr any_csr(const RowOperand& pattern) {
  return {pattern.rows, pattern.size, AnyIndices(const_cast<void*>(pattern.offsets), pattern.wide),
          AnyIndices(pattern.data, pattern.wide)};
}
inline AnyCsr any_csr(const Pattern& pattern) { return any_csr(as_operand(pattern)); }

inline NarrowCsr narrow_csr(const RowOperand& pattern) {
  return {pattern.rows, pattern.size, static_cast<const std::int32_t*>(pattern.offsets),
          static_cast<const std::int32_t*>(pattern.data)};
}
inline NarrowCsr narrow_csr(const Pattern& pattern) { return narrow_csr(as_operand(pattern)); }

/// Calls `visit` with views of the patterns, all of one kind.
template <class Visitor, class... Patterns>
auto with_csr(const Visitor& visit, const Patterns&... patterns) {
  return (patterns.is_wide() || ...) ? visit(any_csr(patterns)...) : visit(narrow_csr(patterns)...);
}

template <class T>
T* items_of(ArrayRef array) {
  return static_cast<T*>(array.data);
}

}  // namespace lazysparse::detail::cpu
