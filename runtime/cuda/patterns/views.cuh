// Index arrays and patterns as kernels see them.
#pragma once

#include <cstdint>

#include "runtime/kernels/sorted_search.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail::cuda {

/// Of either width. All threads take the same branch, so one kernel serves both at little cost.
struct AnyIndices {
  using Index = std::int64_t;
  static AnyIndices of(void* data, Element width) { return {data, width == Element::i64}; }
  static AnyIndices of(ArrayRef array) { return of(array.data, array.element); }

  __device__ Index operator[](std::int64_t k) const {
    return wide ? static_cast<const std::int64_t*>(data)[k] : static_cast<const int*>(data)[k];
  }
  __device__ void set(std::int64_t k, Index value) const {
    if (wide) {
      static_cast<std::int64_t*>(data)[k] = value;
    } else {
      static_cast<int*>(data)[k] = static_cast<int>(value);
    }
  }

  void* data;
  bool wide;
};

/// For kernels that are bound by index arithmetic. They must not write to it.
struct NarrowIndices {
  using Index = int;
  static NarrowIndices of(void* data, Element /*width*/) { return {static_cast<int*>(data)}; }

  __device__ Index operator[](std::int64_t k) const { return __ldg(data + k); }

  const int* data;
};

template <class Indices = AnyIndices>
struct PatternView {
  static PatternView of(const Pattern& pattern) {
    return {Indices::of(pattern.offsets.data(), pattern.index),
            Indices::of(pattern.columns.data(), pattern.index), pattern.rows, pattern.entries};
  }

  Indices offsets;
  Indices columns;
  std::int64_t rows;
  std::int64_t entries;
};

__device__ inline std::int64_t row_of_entry(const PatternView<>& pattern, std::int64_t entry) {
  return first_at_least(pattern.offsets, std::int64_t{1}, pattern.rows, entry + 1) - 1;
}

inline double mean_row_length(const Pattern& pattern) {
  return static_cast<double>(pattern.entries) /
         static_cast<double>(std::max<std::int64_t>(pattern.rows, 1));
}

}  // namespace lazysparse::detail::cuda
