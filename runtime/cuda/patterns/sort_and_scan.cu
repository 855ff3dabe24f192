#define CCCL_DISABLE_NVTX
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <utility>

#include "runtime/cuda/patterns/sort_and_scan.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// `algorithm` is called for the size of its scratch, and then with it.
template <class Algorithm>
void run_with_scratch(Resources on, std::string_view name, Algorithm algorithm) {
  cudaGetLastError();  // CUB would report an old error of the application as its own
  std::size_t bytes = 0;
  on.gpu.check(algorithm(nullptr, bytes), name);
  const Buffer scratch = on.workspace(bytes);
  on.gpu.check(algorithm(scratch.data(), bytes), name);
}

template <class T>
void scan(Resources on, T* items, std::int64_t count) {
  run_with_scratch(on, "cub::DeviceScan", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, items, items, count, on.gpu.stream());
  });
}

template <class Key>
void sort(Resources on, Buffer& keys, Buffer& values, std::int64_t count, int bits) {
  require_indexable("sort", count, narrow_index_limit);
  if (bits == 0) return;
  Buffer other_keys = on.allocate<Key>(count);
  Buffer other_values = on.allocate<int>(count);
  cub::DoubleBuffer<Key> both_keys(keys.data<Key>(), other_keys.data<Key>());
  cub::DoubleBuffer<int> both_values(values.data<int>(), other_values.data<int>());
  run_with_scratch(on, "cub::DeviceRadixSort", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values,
                                           static_cast<int>(count), 0, bits, on.gpu.stream());
  });
  if (both_keys.selector == 1) keys = std::move(other_keys);
  if (both_values.selector == 1) values = std::move(other_values);
}

}  // namespace

void sort_pairs(Resources on, Buffer& keys, Buffer& values, std::int64_t count, int bits) {
  sort<SortKey>(on, keys, values, count, bits);
}

void sort_narrow_pairs(Resources on, Buffer& keys, Buffer& values, std::int64_t count, int bits) {
  sort<unsigned>(on, keys, values, count, bits);
}

void sum_prefixes(Resources on, std::int64_t* items, std::int64_t count) { scan(on, items, count); }
void sum_prefixes(Resources on, int* items, std::int64_t count) { scan(on, items, count); }

}  // namespace lazysparse::detail::cuda
