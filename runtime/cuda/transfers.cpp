#include "runtime/cuda/transfers.hpp"

#include <array>
#include <cstring>
#include <mutex>

namespace lazysparse::detail::cuda {
namespace {

constexpr std::int64_t small_bytes = 16 << 10;
using Page = std::array<std::byte, small_bytes>;

/// Pinning is slow, so all contexts share one page. Being our own memory, it survives a reset of
/// the device, and where it cannot be pinned it is merely slower.
struct PinnedPage {
  PinnedPage() {
    if (cudaHostRegister(bytes.data(), bytes.size(), cudaHostRegisterPortable) != cudaSuccess) {
      cudaGetLastError();
    }
  }

  alignas(4096) Page bytes{};
  std::mutex mutex;
};

void copy_and_wait(Gpu& gpu, void* to, const void* from, std::int64_t bytes, cudaMemcpyKind kind) {
  gpu.check(cudaMemcpyAsync(to, from, bytes, kind, gpu.stream()), "cudaMemcpyAsync");
  gpu.check(cudaStreamSynchronize(gpu.stream()), "cudaStreamSynchronize");
}

}  // namespace

void copy_to_device(Gpu& gpu, void* to, const void* from, std::int64_t bytes) {
  if (bytes == 0) return;
  if (bytes > small_bytes) return copy_and_wait(gpu, to, from, bytes, cudaMemcpyHostToDevice);
  // The driver has read pageable memory when the call returns, but the caller's may be pinned.
  Page pageable;
  std::memcpy(pageable.data(), from, bytes);
  gpu.check(cudaMemcpyAsync(to, pageable.data(), bytes, cudaMemcpyHostToDevice, gpu.stream()),
            "cudaMemcpyAsync");
}

void copy_to_host(Gpu& gpu, void* to, const void* from, std::int64_t bytes) {
  if (bytes == 0) return gpu.synchronize();
  static auto* const page = new PinnedPage;  // outlives static contexts
  std::unique_lock lock(page->mutex, std::defer_lock);
  if (bytes > small_bytes || !lock.try_lock()) {
    return copy_and_wait(gpu, to, from, bytes, cudaMemcpyDeviceToHost);
  }
  copy_and_wait(gpu, page->bytes.data(), from, bytes, cudaMemcpyDeviceToHost);
  std::memcpy(to, page->bytes.data(), bytes);
}

}  // namespace lazysparse::detail::cuda
