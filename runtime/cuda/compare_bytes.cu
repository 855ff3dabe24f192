#include "runtime/cuda/compare_bytes.hpp"
#include "runtime/cuda/launch.cuh"

namespace lazysparse::detail::cuda {
namespace {

__global__ void find_difference(int* differ, const char* a, const char* b, std::int64_t words,
                                std::int64_t bytes) {
  bool found = false;
  for (auto k = thread_number(); k < words; k += thread_count()) {
    const auto x = reinterpret_cast<const longlong2*>(a)[k];
    const auto y = reinterpret_cast<const longlong2*>(b)[k];
    found |= x.x != y.x || x.y != y.y;
  }
  const std::int64_t rest = words * sizeof(longlong2);
  for (auto k = rest + thread_number(); k < bytes; k += thread_count()) found |= a[k] != b[k];
  if (found) *differ = 1;
}

}  // namespace

void compare_bytes(Gpu& gpu, int* differ, const void* a, const void* b, std::int64_t bytes) {
  constexpr std::int64_t word = sizeof(longlong2);
  const auto address_bits =
      reinterpret_cast<std::uintptr_t>(a) | reinterpret_cast<std::uintptr_t>(b);
  const std::int64_t words = address_bits % word == 0 ? bytes / word : 0;
  gpu.check(cudaMemsetAsync(differ, 0, sizeof(int), gpu.stream()), "cudaMemsetAsync");
  launch(gpu, find_difference, striding_grid(gpu, bytes / word), differ,
         static_cast<const char*>(a), static_cast<const char*>(b), words, bytes);
}

}  // namespace lazysparse::detail::cuda
