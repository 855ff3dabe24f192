// The packed form of a matrix: slices of a few rows, each stored in the way that suits it. Nothing
// is padded, so the packed values of a slice are a permutation of its CSR values.
#pragma once

#include <cstdint>

#include "runtime/cpu/row_chunks.hpp"
#include "runtime/cpu/rows/operation.hpp"

namespace lazysparse::detail::cpu {

enum class SliceForm : std::uint8_t {
  /// Each row is the one before it moved right by one, as in stencils and bands. The k-th entries
  /// of all rows are stored together, share one index, and meet a contiguous piece of the vector.
  shifted,
  /// The k-th entries of all rows are stored together, as far as the shortest row goes. The others
  /// follow as the tail; after all indices comes the row within the slice of each of those.
  interleaved,
  /// As in CSR: for long or very uneven rows, and the last few.
  by_rows,
};

struct Slice {
  std::int32_t first_value;
  std::uint32_t first_index;
  /// Indices count from this column, which is 0 unless they are near.
  std::int32_t base;
  /// The length of the shortest row.
  std::uint8_t width;
  std::uint8_t tail;
  SliceForm form;
  /// The indices are in the 16-bit array.
  bool near;
};

/// A product reads this many far indices beyond the one it is at, so as many zeros follow the last.
inline constexpr int far_lookahead = 32;

/// What the operand of a layout points to. Its other fields are those of a pattern.
struct Slices {
  const Slice* headers = nullptr;
  const std::uint16_t* near_indices = nullptr;
  const std::int32_t* far_indices = nullptr;
};

[[nodiscard]] OpaquePtr make_slice_layout(const Team& team, Pool& pool, const Pattern& pattern);
[[nodiscard]] OpaquePtr make_packed_values(const Team& team, Pool& pool, const Opaque& layout,
                                           ArrayRef values);
[[nodiscard]] BlockFunction packed_product_function(Element field);

}  // namespace lazysparse::detail::cpu
