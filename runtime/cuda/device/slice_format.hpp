// A packed matrix: slices of 32 rows, one for each lane of a warp. The layout's operand has the
// slices as `data` and their indices as `offsets`.
#pragma once

#include "runtime/cuda/device/row_task.hpp"

namespace lazysparse::detail::cuda {

/// The first three store `width` columns of 32 values, with zeros where a row has no entry.
enum class SliceForm : unsigned char {
  diagonals,      // one Diagonal a column
  narrow,         // 32 16-bit distances from `first_column` a column; all ones for no entry
  wide,           // the same in 32 bits
  jagged_narrow,  // as narrow without the gaps, and before that the 16-bit length of each row
  jagged_wide,    // the same with 32-bit distances
  ragged,         // CSR without padding: 33 offsets from 0, then the columns
};

struct alignas(8) Diagonal {
  /// The column minus the row.
  int offset;
  /// A bit for each row that has an entry there.
  unsigned lanes;
};

/// Starts are counted in these units, so that 32 bits reach any matrix with 32-bit indices.
inline constexpr int slice_value_unit = warp_lanes;
inline constexpr int slice_index_unit_bytes = 16;

/// Aligned to be one load.
struct alignas(16) Slice {
  unsigned values_start;
  unsigned indices_start;
  int first_column;
  unsigned short width;
  SliceForm form;
};

inline constexpr int widest_slice = 0xffff;
/// Fewer rows wait for memory's latency and not its bandwidth, so padding is free and lengths are
/// not.
inline constexpr int fewest_jagged_rows = 1 << 15;

}  // namespace lazysparse::detail::cuda
