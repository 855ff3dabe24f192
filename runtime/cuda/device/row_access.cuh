// The instructions that touch single items of arrays and patterns.
#pragma once

#include "runtime/cuda/device/row_task.hpp"
#include "runtime/kernels/sorted_search.hpp"

namespace lazysparse::detail::cuda {

/// The rows of one thread. Whole warps advance together, because row products need all lanes; a
/// lane without a row computes along, on zeros, and keeps nothing.
class RowCursor {
 public:
  /// `spread` is that of the task, apart so that it can be a constant.
  __device__ RowCursor(const RowTask& task, int spread)
      : rows_(task.rows),
        stride_(static_cast<long long>(gridDim.x) * blockDim.x >> spread),
        row_((static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x) >> spread),
        spread_(spread) {
    if (task.backwards) {
      const long long last_warp = (rows_ - 1) & -warp_lanes;
      row_ = last_warp - (row_ & -warp_lanes) + threadIdx.x % warp_lanes;
      stride_ = -stride_;
    }
  }

  __device__ bool warp_has_rows() const {
    return row_ >= 0 && (row_ & -(warp_lanes >> spread_)) < rows_;
  }
  __device__ bool has_row() const { return row_ < rows_ && (threadIdx.x & (lanes() - 1)) == 0; }
  __device__ int lanes() const { return 1 << spread_; }
  __device__ long long row() const { return row_; }
  __device__ void advance() { row_ += stride_; }

 private:
  long long rows_;
  long long stride_;
  long long row_;
  int spread_;
};

template <class T>
__device__ __forceinline__ T load_scalar(const RowOperand& scalar) {
  if (scalar.data != nullptr) return *static_cast<const T*>(scalar.data);
  T value;
  memcpy(&value, scalar.value, sizeof(T));
  return value;
}

template <class T>
__device__ __forceinline__ T load_row(const RowOperand& array, const RowCursor& cursor) {
  return cursor.has_row() ? static_cast<const T*>(array.data)[cursor.row()] : T{};
}

template <class T>
__device__ __forceinline__ void store(const RowOperand& array, long long position, T value) {
  static_cast<T*>(array.data)[position] = value;
}

__device__ __forceinline__ bool is_within(long long position, long long size) {
  return static_cast<unsigned long long>(position) < static_cast<unsigned long long>(size);
}

template <class T>
__device__ __forceinline__ T gather(const RowOperand& array, long long position) {
  return is_within(position, array.size) ? static_cast<const T*>(array.data)[position] : T{};
}

struct IndexArray {
  const void* data;
  bool wide;

  __device__ long long operator[](long long k) const {
    return wide ? static_cast<const long long*>(data)[k] : static_cast<const int*>(data)[k];
  }
};

__device__ __forceinline__ IndexArray offsets_of(const RowOperand& pattern) {
  return {pattern.offsets, pattern.wide};
}

__device__ __forceinline__ IndexArray columns_of(const RowOperand& pattern) {
  return {pattern.data, pattern.wide};
}

__device__ __forceinline__ long long entry_row(const RowOperand& pattern, long long entry) {
  if (!is_within(entry, pattern.size)) return 0;
  return first_at_least<IndexArray, long long>(offsets_of(pattern), 1, pattern.rows, entry + 1) - 1;
}

__device__ __forceinline__ long long entry_column(const RowOperand& pattern, long long entry) {
  return is_within(entry, pattern.size) ? columns_of(pattern)[entry] : 0;
}

__device__ __forceinline__ long long find_entry(const RowOperand& pattern, long long row,
                                                long long column) {
  if (!is_within(row, pattern.rows)) return -1;
  const IndexArray offsets = offsets_of(pattern);
  return find_sorted(columns_of(pattern), offsets[row], offsets[row + 1], column);
}

}  // namespace lazysparse::detail::cuda
