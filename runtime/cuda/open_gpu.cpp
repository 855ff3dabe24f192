#include "runtime/cuda/open_gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <lazysparse/errors.hpp>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/cuda/callers_stream.hpp"
#include "runtime/cuda/cleanup_scope.hpp"
#include "runtime/cuda/compare_bytes.hpp"
#include "runtime/cuda/find_device.hpp"
#include "runtime/cuda/instruments.hpp"
#include "runtime/cuda/relaxed_capture.hpp"
#include "runtime/cuda/transfers.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// Streams and events are made at first use, so that a context costs next to nothing.
class RuntimeGpu final : public Gpu {
 public:
  explicit RuntimeGpu(const CudaOptions& options)
      : options_(options),
        device_(options.device ? *options.device : current_device()),
        facts_(find_device(device_)) {
    if (!options.stream) return;
    callers_.emplace(*options.stream).check_fit(*this, device_);
  }

  ~RuntimeGpu() override {
    const CleanupScope scope(device_);
    if (!scope) return;
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
    if (latest_work_ != nullptr) cudaEventDestroy(latest_work_);
    for (cudaStream_t stream : streams_) cudaStreamDestroy(stream);
    if (differ_ != nullptr) cudaFree(differ_);
  }

  [[nodiscard]] Target target() const override {
    return {.device = Device::cuda,
            .memory_bytes = options_.memory_limit.value_or(facts_.memory_bytes),
            .vendor_only = options_.vendor_only,
            .deterministic = options_.deterministic,
            .has_callers_stream = callers_.has_value()};
  }
  [[nodiscard]] std::string location() const override { return fmt::format("cuda:{}", device_); }
  [[nodiscard]] std::string hardware() const override { return facts_.name; }
  [[nodiscard]] int multiprocessors() const override { return facts_.multiprocessors; }
  [[nodiscard]] int architecture() const override { return facts_.architecture; }

  int enter() override {
    if (!fault_.empty()) throw DeviceError(fault_);
    int previous = 0;
    check(cudaGetDevice(&previous), "cudaGetDevice");
    if (previous != device_) check(cudaSetDevice(device_), "cudaSetDevice");
    if (entries_++ > 0) return previous;
    relaxed_.emplace();
    if (!callers_) return previous;
    try {
      callers_->enter(*this);
      if (options_.allocator.release && latest_work_ == nullptr) latest_work_ = make_event();
    } catch (...) {
      leave(previous);
      throw;
    }
    return previous;
  }
  void leave(int previous) noexcept override {
    if (--entries_ == 0) {
      if (std::exchange(has_new_work_, false) && latest_work_ != nullptr && capture() == 0) {
        cudaEventRecord(latest_work_, callers_->get());
      }
      if (callers_) callers_->leave();
      relaxed_.reset();
    }
    if (previous != device_) cudaSetDevice(previous);
  }

  void check(cudaError_t status, std::string_view call) override {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // or the application would take it for an error of its own
    const std::string message = fmt::format("{} failed on {}: {} ({}).", call, location(),
                                            cudaGetErrorString(status), cudaGetErrorName(status));
    if (status == cudaErrorMemoryAllocation) throw OutOfMemory("Out of memory: " + message);
    if (!is_sticky(status)) throw DeviceError(message);
    if (fault_.empty()) {
      fault_ = message +
               " The cause may be any earlier kernel of this process, which cannot use the GPU "
               "again until it restarts.";
    }
    throw DeviceError(fault_);
  }

  void* allocate(std::int64_t bytes) override {
    void* block = nullptr;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check(status, "cudaMalloc");
    return block;
  }
  void release(void* block) noexcept override {
    // cudaFree waits for the work that may still use the block.
    if (const CleanupScope scope(device_); scope) cudaFree(block);
  }
  void after_queued_work(const std::function<void()>& action) noexcept override {
    const CleanupScope scope(device_);
    if (!scope) return;
    if (!callers_) {
      for (cudaStream_t stream : streams_) cudaStreamSynchronize(stream);
    } else if (!may_have_lost_stream()) {
      cudaStreamSynchronize(callers_->get());
    } else if (latest_work_ != nullptr) {
      cudaEventSynchronize(latest_work_);
    }
    action();
  }

  [[nodiscard]] bool is_in(Memory memory, const void* address) override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "cudaPointerGetAttributes");
    if (attributes.type == cudaMemoryTypeManaged) return true;
    if (attributes.type != cudaMemoryTypeDevice) return memory == Memory::host;
    return memory == Memory::device && attributes.device == device_;
  }

  void upload(void* to, const void* from, std::int64_t bytes) override {
    before_upload();
    copy_to_device(*this, to, from, bytes);
  }
  void download(void* to, const void* from, std::int64_t bytes) override {
    before_wait();
    copy_to_host(*this, to, from, bytes);
  }
  void copy(void* to, const void* from, std::int64_t bytes) override {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream(0)), "cudaMemcpyAsync");
  }
  void copy_lines(const LineCopy& lines) override {
    // A 2D copy refuses a pitch beyond this, and such lines are few.
    if (std::max(lines.to_stride, lines.from_stride) > std::numeric_limits<int>::max()) {
      return Gpu::copy_lines(lines);
    }
    check(cudaMemcpy2DAsync(lines.to, lines.to_stride, lines.from, lines.from_stride,
                            lines.line_bytes, lines.lines, cudaMemcpyDeviceToDevice, stream(0)),
          "cudaMemcpy2DAsync");
  }
  bool equal(const void* a, const void* b, std::int64_t bytes) override {
    before_wait();
    if (differ_ == nullptr) check(cudaMalloc(&differ_, sizeof(int)), "cudaMalloc");
    compare_bytes(*this, static_cast<int*>(differ_), a, b, bytes);
    int differ = 0;
    download(&differ, differ_, sizeof(differ));
    return differ == 0;
  }
  void synchronize() override {
    before_wait();
    if (callers_) check(cudaStreamSynchronize(callers_->get()), "cudaStreamSynchronize");
    // Side streams too: a plan that failed half-way has not joined them.
    for (cudaStream_t stream : streams_) {
      check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    }
  }

  void lend_stream(const std::function<void(Stream)>& work) override { work(stream(0)); }
  [[nodiscard]] bool can_be_captured() const override {
    return callers_ && callers_->can_be_captured();
  }
  [[nodiscard]] std::uint64_t capture() const override {
    return callers_ ? callers_->capture() : 0;
  }
  void watch_capture(const Signal& gone) override {
    if (callers_) callers_->watch_capture(*this, gone);
  }

  void with_own_stream(const std::function<void()>& work) override {
    is_on_own_stream_ = true;
    try {
      work();
    } catch (...) {
      is_on_own_stream_ = false;
      throw;
    }
    is_on_own_stream_ = false;
  }
  [[nodiscard]] bool may_have_lost_stream() const override { return callers_ && entries_ == 0; }
  cudaStream_t stream(int number) override {
    has_new_work_ = true;
    if (number == 0 && callers_ && !is_on_own_stream_) return callers_->get();
    while (std::ssize(streams_) <= number) {
      cudaStream_t made = nullptr;
      check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "cudaStreamCreate");
      streams_.push_back(made);
    }
    return streams_[number];
  }
  void record(int stream_number, int event_number) override {
    check(cudaEventRecord(event(event_number), stream(stream_number)), "cudaEventRecord");
  }
  void wait(int stream_number, int event_number) override {
    check(cudaStreamWaitEvent(stream(stream_number), event(event_number)), "cudaStreamWaitEvent");
  }

  std::unique_ptr<Moment> mark(int stream_number) override {
    before_wait();
    return record_moment(*this, device_, stream_number);
  }
  [[nodiscard]] bool has_ranges() const override { return is_nvtx_attached(); }
  void open_range(const std::string& name) override { push_nvtx_range(name); }
  void close_range() noexcept override { pop_nvtx_range(); }

 private:
  cudaEvent_t make_event() {
    cudaEvent_t made = nullptr;
    check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "cudaEventCreate");
    return made;
  }
  cudaEvent_t event(int number) {
    while (std::ssize(events_) <= number) events_.push_back(make_event());
    return events_[number];
  }

  CudaOptions options_;
  int device_;
  DeviceFacts facts_;
  std::optional<CallersStream> callers_;
  bool is_on_own_stream_ = false;
  std::atomic<int> entries_ = 0;
  std::optional<RelaxedCapture> relaxed_;
  /// What the caller's allocator waits for once their stream may be gone.
  cudaEvent_t latest_work_ = nullptr;
  bool has_new_work_ = false;
  std::vector<cudaStream_t> streams_;
  std::vector<cudaEvent_t> events_;
  void* differ_ = nullptr;
  /// The message of the first sticky error.
  std::string fault_;
};

}  // namespace

bool is_sticky(cudaError_t status) {
  constexpr std::array sticky{cudaErrorECCUncorrectable,
                              cudaErrorContained,
                              cudaErrorIllegalAddress,
                              cudaErrorLaunchTimeout,
                              cudaErrorAssert,
                              cudaErrorHardwareStackError,
                              cudaErrorIllegalInstruction,
                              cudaErrorMisalignedAddress,
                              cudaErrorInvalidAddressSpace,
                              cudaErrorInvalidPc,
                              cudaErrorLaunchFailure,
                              cudaErrorTensorMemoryLeak,
                              cudaErrorMpsClientTerminated,
                              cudaErrorExternalDevice};
  return std::ranges::find(sticky, status) != sticky.end();
}

std::shared_ptr<Gpu> open_gpu(const CudaOptions& options) {
  return std::make_shared<RuntimeGpu>(options);
}

}  // namespace lazysparse::detail::cuda
