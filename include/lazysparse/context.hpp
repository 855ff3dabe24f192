#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <lazysparse/detail/export.hpp>
#include <memory>
#include <optional>
#include <string>

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name

namespace lazysparse {

namespace detail {
class Engine;
struct Access;
}  // namespace detail

enum class Device { cpu, cuda };

/// Where an array of the caller's is.
enum class Memory { host, device };

/// The same type as cudaStream_t.
using Stream = CUstream_st*;

/// The caller's source of device memory. A context pools what it gets, so calls are few. They may
/// come from any thread, one at a time for each context, and must not use this library.
struct Allocator {
  /// Aligned to 256 bytes, and ready for work on the context's stream. If there is no room, it
  /// returns null or throws std::bad_alloc.
  std::function<void*(std::size_t bytes)> allocate = {};
  /// Called once no work of the context uses the block. It must not throw.
  std::function<void(void* block, std::size_t bytes)> release = {};
};

struct CpuOptions {
  /// 0 leaves the count to OpenMP.
  int threads = 0;
  /// Bytes that values, workspace and caches may take together.
  std::optional<std::int64_t> memory_limit = {};
};

struct CudaOptions {
  /// Without one: this thread's current GPU, as after cudaSetDevice.
  std::optional<int> device = {};
  /// Bytes that values, workspace and caches may take together.
  std::optional<std::int64_t> memory_limit = {};
  /// The same expression on the same inputs gives the same bits, whatever ran before.
  bool deterministic = false;
  /// Sparse work runs on cuSPARSE where that is safe, and no kernel is compiled at run time.
  bool vendor_only = false;
  /// The caller's stream, on which all work is then ordered. Without one, the context has its
  /// own; nullptr is the legacy default stream.
  std::optional<Stream> stream = {};
  /// Without one: cudaMalloc and cudaFree.
  Allocator allocator = {};
};

/// Running counts since the context was made.
struct Statistics {
  std::int64_t plans_built = 0;
  /// Steps that made patterns and index maps, rather than finding them in the cache.
  std::int64_t symbolic_runs = 0;
  /// Steps that made matrix values, packed copies and factors, likewise.
  std::int64_t numeric_runs = 0;
  /// Calls to the underlying allocator; host memory on the CPU.
  std::int64_t device_allocations = 0;
  /// Bytes that values, workspace and caches hold now, and at most so far.
  std::int64_t bytes_in_use = 0;
  std::int64_t peak_bytes = 0;
  /// Kernels compiled at run time, rather than found in the kernel cache.
  std::int64_t kernels_compiled = 0;
  std::int64_t graph_launches = 0;
  /// Steps that run on the slower prebuilt kernel, because NVRTC is missing or has failed, or
  /// the process has loaded its limit of kernels.
  std::int64_t kernels_not_compiled = 0;
  /// Solves whose report has `limited_by_rounding`.
  std::int64_t solves_limited_by_rounding = 0;
};

/// A device with its memory pool and caches. Copies share them; values keep their context alive.
class LAZYSPARSE_API Context {
 public:
  static Context cpu(const CpuOptions& options = {});
  /// Throws DeviceError if that GPU is not there.
  static Context cuda(const CudaOptions& options = {});
  /// The innermost ContextScope of this thread. Otherwise what LAZYSPARSE_DEVICE names, or else
  /// the GPU if one works, or else the CPU.
  static Context current();

  Context(const Context&) = default;  // and no move, so that a context is never empty
  Context& operator=(const Context&) & = default;
  ~Context() = default;

  [[nodiscard]] Device device() const;
  /// Such as "cuda:0 (NVIDIA H100)" or "cpu (8 threads)".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Statistics statistics() const;
  /// Waits for all queued work; on the caller's stream, for theirs too.
  void synchronize() const;
  /// Forgets plans, pattern work and factors, and returns idle memory to the system.
  void clear_caches() const;

  friend bool operator==(const Context&, const Context&) = default;

 private:
  friend struct detail::Access;
  explicit Context(std::shared_ptr<detail::Engine> engine) : engine_(std::move(engine)) {}

  std::shared_ptr<detail::Engine> engine_;
};

/// Makes a context the current one of this thread, until the end of the scope.
class LAZYSPARSE_API ContextScope {
 public:
  [[nodiscard]] explicit ContextScope(const Context& context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  Context context_;
  const Context* outer_;
};

/// Taken by every factory and reader.
struct InputOptions {
  /// Where indices start: 0 or 1. Files state their own base.
  int base = 0;
  /// Where the value lives. Without one: Context::current().
  std::optional<Context> context = {};
};

}  // namespace lazysparse
