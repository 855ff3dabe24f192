// The kernels that build packed matrices. Each takes a pattern with 32-bit indices and some rows.
#pragma once

#include <cuda_runtime_api.h>

#include "runtime/cuda/device/slice_format.hpp"

namespace lazysparse::detail::cuda {

struct NarrowPattern {
  int rows;
  const int* offsets;
  const int* columns;

  [[nodiscard]] constexpr int slice_count() const {
    return rows == 0 ? 0 : (rows - 1) / warp_lanes + 1;
  }
};

/// In the units of slice_format.hpp. Aligned so that one atomic addition advances both.
struct alignas(8) SliceSizes {
  unsigned values;
  unsigned indices;
};

/// Chooses the form and place of each slice, and adds its sizes to `total`, which starts as zero.
cudaError_t place_slices(NarrowPattern pattern, Slice* slices, SliceSizes* total,
                         cudaStream_t stream);
cudaError_t write_slice_indices(NarrowPattern pattern, const Slice* slices, void* indices,
                                cudaStream_t stream);
cudaError_t write_slice_values(NarrowPattern pattern, const Slice* slices, const void* indices,
                               const void* values, void* packed, int value_bytes,
                               cudaStream_t stream);

}  // namespace lazysparse::detail::cuda
