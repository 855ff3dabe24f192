#include <climits>

#include "runtime/cuda/device/packed_product.cuh"
#include "runtime/cuda/rows/slice_kernels.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int block_threads = 256;

__device__ int min_over_warp(int x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(whole_warp, x);
#else
  for (int step = warp_lanes / 2; step > 0; step /= 2) {
    x = min(x, __shfl_xor_sync(whole_warp, x, step));
  }
  return x;
#endif
}

__device__ int max_over_warp(int x) { return -min_over_warp(-x); }

__device__ unsigned units(long long amount, int unit) {
  return static_cast<unsigned>((amount + unit - 1) / unit);
}

/// A warp builds a slice, and this is one lane's row of it. Rows past the last are empty.
struct SliceRow {
  __device__ explicit SliceRow(const NarrowPattern& pattern)
      : slice(blockIdx.x * (block_threads / warp_lanes) + threadIdx.x / warp_lanes),
        lane(threadIdx.x % warp_lanes),
        row(min(1U * slice * warp_lanes + lane, 1U * pattern.rows)),
        begin(pattern.offsets[row]),
        end(pattern.offsets[min(row + 1, pattern.rows)]),
        slice_begin(__shfl_sync(whole_warp, begin, 0)),
        slice_entries(__shfl_sync(whole_warp, end, warp_lanes - 1) - slice_begin) {}

  __device__ int length() const { return end - begin; }

  int slice;
  int lane;
  int row;
  int begin;
  int end;
  int slice_begin;
  int slice_entries;
};

/// Merges the rows of a slice into its diagonals, from left to right.
class DiagonalWalk {
 public:
  __device__ DiagonalWalk(const NarrowPattern& pattern, const SliceRow& own)
      : columns_(pattern.columns), row_(own.row), entry_(own.begin), end_(own.end) {}

  /// One without lanes when all are done.
  __device__ Diagonal next() {
    const bool has_entry = entry_ < end_;
    const int own = has_entry ? columns_[entry_] - row_ : INT_MAX;
    const int offset = min_over_warp(own);
    const bool is_on_it = has_entry && own == offset;
    entry_ += is_on_it;
    return {offset, __ballot_sync(whole_warp, is_on_it)};
  }

 private:
  const int* columns_;
  int row_;
  int entry_;
  int end_;
};

/// Padding may double the entries; a little more is no reason to leave the fast forms.
__device__ bool is_worth_padding(int width, int entries) {
  return width <= widest_slice && width * warp_lanes <= 2LL * entries + 4 * warp_lanes;
}

/// All but the starts.
__device__ Slice choose_form(const NarrowPattern& pattern, const SliceRow& own) {
  const int longest = max_over_warp(own.length());
  if (!is_worth_padding(longest, own.slice_entries)) return {.form = SliceForm::ragged};

  // Diagonals save the 2 bytes of an index beside each 8 of a value, so a quarter more may pay.
  const int most_diagonals = min(longest + longest / 4, widest_slice);
  DiagonalWalk walk(pattern, own);
  int diagonals = 0;
  while (diagonals <= most_diagonals && walk.next().lanes != 0) ++diagonals;
  if (diagonals <= most_diagonals) {
    return {.width = static_cast<unsigned short>(diagonals), .form = SliceForm::diagonals};
  }

  const int first = min_over_warp(own.length() > 0 ? pattern.columns[own.begin] : INT_MAX);
  const int last = max_over_warp(own.length() > 0 ? pattern.columns[own.end - 1] : 0);
  const bool is_narrow = last - first < USHRT_MAX;
  // The lengths take as much room as eight entries.
  const bool drops_gaps = pattern.rows >= fewest_jagged_rows &&
                          longest * warp_lanes > own.slice_entries + own.slice_entries / 8 + 8;
  const SliceForm padded = is_narrow ? SliceForm::narrow : SliceForm::wide;
  const SliceForm jagged = is_narrow ? SliceForm::jagged_narrow : SliceForm::jagged_wide;
  return {.first_column = first,
          .width = static_cast<unsigned short>(longest),
          .form = drops_gaps ? jagged : padded};
}

__device__ SliceSizes sizes_of(const Slice& slice, int entries) {
  const auto of_bytes = [](long long bytes) { return units(bytes, slice_index_unit_bytes); };
  switch (slice.form) {
    case SliceForm::diagonals: return {slice.width, of_bytes(slice.width * sizeof(Diagonal))};
    case SliceForm::narrow:
      return {slice.width, of_bytes(slice.width * warp_lanes * sizeof(short))};
    case SliceForm::wide: return {slice.width, of_bytes(slice.width * warp_lanes * sizeof(int))};
    case SliceForm::jagged_narrow:
      return {units(entries, slice_value_unit), of_bytes((warp_lanes + entries) * sizeof(short))};
    case SliceForm::jagged_wide:
      return {units(entries, slice_value_unit),
              of_bytes(warp_lanes * sizeof(short) + entries * sizeof(int))};
    default:
      return {units(entries, slice_value_unit),
              of_bytes((warp_lanes + 1LL + entries) * sizeof(int))};
  }
}

/// Blocks take their room in the order in which they arrive. That saves a scan over all slices,
/// and where a slice lies changes no result.
__global__ void place(NarrowPattern pattern, Slice* slices, SliceSizes* total) {
  __shared__ unsigned long long of_block;
  const SliceRow own(pattern);
  Slice slice = choose_form(pattern, own);
  const SliceSizes sizes = sizes_of(slice, own.slice_entries);

  if (threadIdx.x == 0) of_block = 0;
  __syncthreads();
  unsigned long long start = 0;
  if (own.lane == 0) start = atomicAdd(&of_block, sizes.values | 1ULL * sizes.indices << 32);
  __syncthreads();
  if (threadIdx.x == 0)
    of_block = atomicAdd(reinterpret_cast<unsigned long long*>(total), of_block);
  __syncthreads();
  start += of_block;

  slice.values_start = static_cast<unsigned>(start);
  slice.indices_start = static_cast<unsigned>(start >> 32);
  if (own.lane == 0 && own.slice < pattern.slice_count()) slices[own.slice] = slice;
}

template <class Index>
__device__ void write_distances(const NarrowPattern& pattern, const SliceRow& own,
                                const Slice& slice, Index* distances) {
  for (int k = 0; k < slice.width; ++k) {
    const int distance =
        k < own.length() ? pattern.columns[own.begin + k] - slice.first_column : -1;
    distances[k * warp_lanes + own.lane] = static_cast<Index>(distance);
  }
}

/// `item` gives what to store for an entry of the pattern.
template <class T, class Item>
__device__ void write_jagged(const SliceRow& own, const Slice& slice, T* to, Item item) {
  JaggedWalk walk;
  for (int k = 0; k < slice.width; ++k) {
    const int place = walk.next(k < own.length());
    if (k < own.length()) to[place] = static_cast<T>(item(own.begin + k));
  }
}

__device__ bool is_jagged(const Slice& slice) {
  return slice.form == SliceForm::jagged_narrow || slice.form == SliceForm::jagged_wide;
}

template <class T>
__device__ void copy_entries(const SliceRow& own, const T* from, T* to) {
  for (long long k = own.lane; k < own.slice_entries; k += warp_lanes) {
    to[k] = from[own.slice_begin + k];
  }
}

__global__ void write_indices(NarrowPattern pattern, const Slice* slices, char* all_indices) {
  const SliceRow own(pattern);
  if (own.slice >= pattern.slice_count()) return;
  const Slice slice = slices[own.slice];
  void* indices = all_indices + 1LL * slice.indices_start * slice_index_unit_bytes;
  if (slice.form == SliceForm::diagonals) {
    DiagonalWalk walk(pattern, own);
    for (int k = 0; k < slice.width; ++k) {
      const Diagonal diagonal = walk.next();
      if (own.lane == 0) static_cast<Diagonal*>(indices)[k] = diagonal;
    }
  } else if (slice.form == SliceForm::narrow) {
    write_distances(pattern, own, slice, static_cast<unsigned short*>(indices));
  } else if (slice.form == SliceForm::wide) {
    write_distances(pattern, own, slice, static_cast<int*>(indices));
  } else if (is_jagged(slice)) {
    auto* const lengths = static_cast<unsigned short*>(indices);
    lengths[own.lane] = static_cast<unsigned short>(own.length());
    const auto distance = [&](int entry) { return pattern.columns[entry] - slice.first_column; };
    if (slice.form == SliceForm::jagged_narrow) {
      write_jagged(own, slice, lengths + warp_lanes, distance);
    } else {
      write_jagged(own, slice, reinterpret_cast<int*>(lengths + warp_lanes), distance);
    }
  } else {
    int* offsets = static_cast<int*>(indices);
    if (own.lane == 0) offsets[0] = 0;
    offsets[own.lane + 1] = own.end - own.slice_begin;
    copy_entries(own, pattern.columns, offsets + warp_lanes + 1);
  }
}

/// Values are only moved, so T is any type of their size.
template <class T>
__global__ void write_values(NarrowPattern pattern, const Slice* slices, const char* all_indices,
                             const void* all_values, void* all_packed) {
  const SliceRow own(pattern);
  if (own.slice >= pattern.slice_count()) return;
  const Slice slice = slices[own.slice];
  const T* __restrict__ values = static_cast<const T*>(all_values);
  T* __restrict__ packed =
      static_cast<T*>(all_packed) + 1LL * slice.values_start * slice_value_unit;
  if (slice.form == SliceForm::ragged) return copy_entries(own, values, packed);
  if (is_jagged(slice))
    return write_jagged(own, slice, packed, [&](int entry) { return __ldg(values + entry); });

  const auto* diagonals = reinterpret_cast<const Diagonal*>(
      all_indices + 1LL * slice.indices_start * slice_index_unit_bytes);
  int entry = own.begin;
#pragma unroll 4
  for (int k = 0; k < slice.width; ++k) {
    const bool has_entry = slice.form == SliceForm::diagonals
                               ? (__ldg(&diagonals[k].lanes) >> own.lane & 1) != 0
                               : entry < own.end;
    packed[k * warp_lanes + own.lane] = has_entry ? __ldg(values + entry) : T{};
    entry += has_entry;
  }
}

template <class... Parameters, class... Arguments>
cudaError_t launch_over_slices(void (*kernel)(NarrowPattern, Parameters...), cudaStream_t stream,
                               NarrowPattern pattern, Arguments... arguments) {
  const cudaLaunchConfig_t configuration{.gridDim = (pattern.rows - 1) / block_threads + 1,
                                         .blockDim = block_threads,
                                         .dynamicSmemBytes = 0,
                                         .stream = stream,
                                         .attrs = nullptr,
                                         .numAttrs = 0};
  return cudaLaunchKernelEx(&configuration, kernel, pattern, arguments...);
}

}  // namespace

cudaError_t place_slices(NarrowPattern pattern, Slice* slices, SliceSizes* total,
                         cudaStream_t stream) {
  return launch_over_slices(place, stream, pattern, slices, total);
}

cudaError_t write_slice_indices(NarrowPattern pattern, const Slice* slices, void* indices,
                                cudaStream_t stream) {
  return launch_over_slices(write_indices, stream, pattern, slices, static_cast<char*>(indices));
}

cudaError_t write_slice_values(NarrowPattern pattern, const Slice* slices, const void* indices,
                               const void* values, void* packed, int value_bytes,
                               cudaStream_t stream) {
  auto* kernel = write_values<double>;
  if (value_bytes == sizeof(float)) kernel = write_values<float>;
  if (value_bytes == sizeof(double2)) kernel = write_values<double2>;
  return launch_over_slices(kernel, stream, pattern, slices, static_cast<const char*>(indices),
                            values, packed);
}

}  // namespace lazysparse::detail::cuda
