#include "runtime/cuda/rows/generated_kernels.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <lazysparse/errors.hpp>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/cuda/rows/disk_cache.hpp"
#include "runtime/cuda/rows/kernel_source.hpp"
#include "runtime/cuda/rows/nvrtc_compiler.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr std::size_t most_loaded_bytes = std::size_t{256} << 20;
std::atomic<std::size_t> loaded_bytes = 0;

struct Loaded {
  const void* function = nullptr;
  cudaError_t status = cudaErrorInvalidKernelImage;
};

/// It is never unloaded, since the plans and graphs of any context may refer to it.
Loaded load(const std::string& cubin) {
  if (cubin.empty()) return {};
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  cudaError_t status =
      cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  if (status == cudaSuccess) {
    status = cudaLibraryGetKernel(&kernel, library, generated_kernel_name);
    // Loading is lazy, so a binary that the driver rejects shows only when asked about.
    cudaFuncAttributes attributes{};
    if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, kernel);
    if (status == cudaSuccess) {
      loaded_bytes += cubin.size();
      return {kernel, status};
    }
    cudaLibraryUnload(library);
  }
  cudaGetLastError();
  return {nullptr, status};
}

struct Binary {
  /// Empty if it cannot be compiled.
  std::string cubin;
  bool is_from_disk = false;
  bool compiled_now = false;
};

/// It calls nothing of the CUDA runtime, so any thread may do it.
Binary binary_for(std::span<const Instruction> instructions, int architecture,
                  bool trusts_disk) try {
  const std::string source = kernel_source(instructions);
  const Digest key = compilation_key(source, architecture);
  const DiskCache cache(DiskCache::default_folder());
  if (auto stored = trusts_disk ? cache.load(key) : std::nullopt)
    return {.cubin = std::move(*stored), .is_from_disk = true};
  Binary compiled{.cubin = compile_kernel(source, architecture), .compiled_now = true};
  cache.store(key, compiled.cubin);
  return compiled;
} catch (const DeviceError&) {
  return {};
}

struct Entry {
  /// It has no binary yet.
  [[nodiscard]] bool is_new() const { return function == nullptr && !binary; }

  std::mutex mutex;
  /// Until it is loaded. That may fail for want of memory, so each new plan tries again. A failed
  /// compilation is not repeated, since it would take as long and end the same way.
  std::optional<Binary> binary;
  const void* function = nullptr;
};

/// Null if there is none, and none may be added.
Entry* entry_for(std::span<const Instruction> instructions, int architecture, bool may_add) {
  static_assert(std::has_unique_object_representations_v<Instruction>);
  Digest key;
  key.add(architecture);
  key.add(std::string_view(reinterpret_cast<const char*>(instructions.data()),
                           instructions.size_bytes()));

  // Never destroyed, since the destructor of a static object may still evaluate an expression.
  static auto& entries = *new std::unordered_map<Digest, Entry, DigestHash>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return may_add || entries.contains(key) ? &entries[key] : nullptr;
}

}  // namespace

GeneratedKernel find_generated_kernel(std::span<const Instruction> instructions, int architecture,
                                      bool required) {
  Entry* entry =
      entry_for(instructions, architecture, required || loaded_bytes < most_loaded_bytes);
  if (entry == nullptr) return {};
  const std::lock_guard lock(entry->mutex);
  if (entry->function != nullptr) return {.function = entry->function};
  if (!entry->binary) entry->binary = binary_for(instructions, architecture, true);
  Binary& binary = *entry->binary;
  Loaded loaded = load(binary.cubin);
  if (loaded.function == nullptr && loaded.status != cudaErrorMemoryAllocation &&
      binary.is_from_disk) {
    binary = binary_for(instructions, architecture, false);
    loaded = load(binary.cubin);
  }
  entry->function = loaded.function;
  const GeneratedKernel kernel{entry->function, std::exchange(binary.compiled_now, false)};
  if (entry->function != nullptr) entry->binary.reset();
  return kernel;
}

void compile_side_by_side(std::span<const std::span<const Instruction>> steps, int architecture) {
  if (loaded_bytes >= most_loaded_bytes) return;
  std::vector<std::pair<Entry*, std::span<const Instruction>>> missing;
  for (const std::span<const Instruction> step : steps) {
    Entry* entry = entry_for(step, architecture, true);
    const std::lock_guard lock(entry->mutex);
    if (entry->is_new()) missing.emplace_back(entry, step);
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t k = next++; k < missing.size(); k = next++) {
      const auto [entry, step] = missing[k];
      const std::lock_guard lock(entry->mutex);
      if (entry->is_new()) entry->binary = binary_for(step, architecture, true);
    }
  };
  if (missing.size() < 2) return;
  constexpr std::size_t most_threads = 12;
  const std::size_t threads =
      std::min<std::size_t>({missing.size(), std::thread::hardware_concurrency(), most_threads});
  std::vector<std::future<void>> workers;
  // Where no thread can be started, `get` does the work.
  while (workers.size() < threads) {
    workers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace lazysparse::detail::cuda
