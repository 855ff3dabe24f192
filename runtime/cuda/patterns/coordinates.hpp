// Patterns from and to lists of coordinates, with indices of either width.
#pragma once

#include <cstdint>

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

/// An entry whose row equals `rows` is dropped, whatever its column.
struct Coordinates {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  ArrayRef row_indices;
  ArrayRef col_indices;

  [[nodiscard]] std::int64_t count() const { return row_indices.size; }
};

/// The int32 positions of at least one entry: by row, then by column, then by position.
[[nodiscard]] Buffer sorted_order(Resources on, const Coordinates& entries);

/// Merges equal coordinates, given their sorted order. Waits.
[[nodiscard]] MappedPattern merge_duplicates(Resources on, const Coordinates& entries,
                                             const Buffer& order);

/// Writes the coordinates of the pattern's entries, from position `first` on.
void list_coordinates(Resources on, const Coordinates& to, std::int64_t first, const Pattern& of);

/// For 32-bit indices.
[[nodiscard]] Buffer rows_of_entries(Resources on, const Pattern& pattern);

/// Writes int32 coordinates, with column 0 for dropped entries.
void copy_narrow(Resources on, int* rows, int* columns, const Coordinates& entries);

/// The int32 numbers 0, 1, 2 and so on.
[[nodiscard]] Buffer positions(Resources on, std::int64_t count);

}  // namespace lazysparse::detail::cuda
