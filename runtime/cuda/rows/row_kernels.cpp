#include <utility>

#include "compiler/program.hpp"
#include "runtime/cuda/cleanup_scope.hpp"
#include "runtime/cuda/gpu.hpp"
#include "runtime/cuda/rows/generated_kernels.hpp"
#include "runtime/cuda/rows/graph_runner.hpp"
#include "runtime/cuda/rows/slices.hpp"
#include "runtime/cuda/rows/step_kernel.hpp"

namespace lazysparse::detail::cuda {
namespace {

class GpuRowKernels final : public RowKernels {
 public:
  GpuRowKernels(std::shared_ptr<Gpu> gpu, std::shared_ptr<Pool> pool)
      : gpu_(std::move(gpu)), pool_(std::move(pool)) {
    gpu_->check(cudaGetDevice(&device_), "cudaGetDevice");
  }
  GpuRowKernels(const GpuRowKernels&) = delete;
  GpuRowKernels& operator=(const GpuRowKernels&) = delete;
  ~GpuRowKernels() override {
    const CleanupScope scope(device_);
    graphs_.forget_graphs();
    if (scope && mailboxes_ != nullptr) cudaFree(mailboxes_);
  }

  void compile_ahead(std::span<const std::span<const Instruction>> steps) override {
    compile_side_by_side(steps, gpu_->architecture());
  }

  std::shared_ptr<RowKernel> prepare(const std::vector<Instruction>& instructions,
                                     bool generated) override {
    if (mailboxes_ == nullptr) make_mailboxes();
    GeneratedKernel kernel;
    if (generated && !gpu_->target().vendor_only) {
      // In deterministic mode, what ran before must not decide how a step runs.
      kernel =
          find_generated_kernel(instructions, gpu_->architecture(), gpu_->target().deterministic);
      if (kernel.compiled_now) ++kernels_compiled_;
      if (kernel.function == nullptr) ++kernels_not_compiled_;
    }
    return std::make_shared<StepKernel>(*gpu_, instructions, kernel.function);
  }

  void launch(RowKernel& kernel, const RowLaunch& launch) override {
    const RowTask task{.rows = launch.rows,
                       .guard = reinterpret_cast<const long long*>(launch.guard),
                       .forward = reinterpret_cast<long long*>(launch.forward),
                       .mailbox = mailboxes_ + std::ptrdiff_t{launch.stream} * mailbox_words,
                       .backwards = launch.guard != nullptr && next_is_backwards_};
    static_cast<StepKernel&>(kernel).launch(*gpu_, task, launch.operands, launch.stream);
    next_is_backwards_ = !next_is_backwards_;
  }

  OpaquePtr lay_out_slices(const Pattern& pattern) override {
    return cuda::lay_out_slices(*gpu_, *pool_, pattern);
  }
  OpaquePtr pack_values(const Opaque& layout, const Pattern& pattern, ArrayRef values) override {
    return cuda::pack_values(*gpu_, *pool_, layout, pattern, values);
  }

  void run_loop(const ResidentLoop& loop) override {
    // The steps of a loop sweep to and fro. Which way depends on the place in a pair of iterations
    // alone, so that sums have the same order with and without a graph.
    ResidentLoop alternating = loop;
    alternating.iterate = [&](int parity) {
      if (parity == 0) next_is_backwards_ = false;
      loop.iterate(parity);
    };
    graphs_.run(*gpu_, alternating);
  }

  void replay(const Digest& identity, const std::function<void()>& work) override {
    graphs_.replay(*gpu_, identity, work);
  }

  void count(Statistics& statistics) const override {
    statistics.kernels_compiled = kernels_compiled_;
    statistics.kernels_not_compiled = kernels_not_compiled_;
    statistics.graph_launches = graphs_.graph_launches();
  }
  void clear_caches() override { graphs_.forget_graphs(); }

 private:
  /// Like a vendor's handle, they belong to the context and not to the pool.
  void make_mailboxes() {
    constexpr std::size_t bytes = sizeof(*mailboxes_) * mailbox_words * most_streams;
    cudaStream_t stream = gpu_->stream();
    void* block = nullptr;
    gpu_->check(cudaMalloc(&block, bytes), "cudaMalloc");
    mailboxes_ = static_cast<unsigned long long*>(block);
    gpu_->check(cudaMemsetAsync(block, 0, bytes, stream), "cudaMemsetAsync");
    gpu_->synchronize();  // any stream may be the first to use its own
  }

  std::shared_ptr<Gpu> gpu_;
  std::shared_ptr<Pool> pool_;
  int device_ = 0;
  unsigned long long* mailboxes_ = nullptr;
  GraphRunner graphs_;
  bool next_is_backwards_ = false;
  std::int64_t kernels_compiled_ = 0;
  std::int64_t kernels_not_compiled_ = 0;
};

}  // namespace

std::unique_ptr<RowKernels> make_row_kernels(std::shared_ptr<Gpu> gpu, std::shared_ptr<Pool> pool) {
  return std::make_unique<GpuRowKernels>(std::move(gpu), std::move(pool));
}

}  // namespace lazysparse::detail::cuda
