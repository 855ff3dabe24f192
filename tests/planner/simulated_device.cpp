#include "tests/planner/simulated_device.hpp"

#include <cstring>
#include <stdexcept>

#include "runtime/engine.hpp"
#include "runtime/execution/value.hpp"
#include "tests/planner/simulated_factors.hpp"
#include "tests/planner/simulated_qr.hpp"

namespace lazysparse::test {
namespace {

using detail::ArrayRef;
using detail::Opaque;
using detail::OpaquePtr;
using detail::Pattern;
using detail::SparseRef;

/// A GPU keeps what a queued kernel needs until that has run. Here the queue is finished first.
template <class T>
std::shared_ptr<T> outliving_its_use(std::shared_ptr<T> item,
                                     std::shared_ptr<SimulatedQueue> queue) {
  T* address = item.get();
  return {address, [item = std::move(item), queue = std::move(queue)](T*) mutable {
            queue->finish();
            item.reset();
          }};
}

/// Launches share the host's kernel, since a plan may die on a thread that does not have the
/// engine.
struct QueuedKernel final : detail::RowKernel {
  explicit QueuedKernel(std::shared_ptr<RowKernel> kernel) : on_host(std::move(kernel)) {}

  std::shared_ptr<RowKernel> on_host;
};

class QueuedRows final : public detail::RowKernels {
 public:
  QueuedRows(std::shared_ptr<SimulatedQueue> queue, std::unique_ptr<RowKernels> host)
      : queue_(std::move(queue)), host_(std::move(host)) {}
  ~QueuedRows() override { queue_->finish(); }

  std::shared_ptr<detail::RowKernel> prepare(const std::vector<detail::Instruction>& instructions,
                                             bool generated) override {
    queue_->before_call();
    return std::make_shared<QueuedKernel>(host_->prepare(instructions, generated));
  }
  void launch(detail::RowKernel& kernel, const detail::RowLaunch& launch) override {
    const std::vector operands(launch.operands.begin(), launch.operands.end());
    for (const detail::RowOperand& operand : operands) {
      for (const void* address : {static_cast<const void*>(operand.data), operand.offsets}) {
        arguments_.add(reinterpret_cast<std::uintptr_t>(address));
      }
      detail::add_to(arguments_, {operand.value[0], operand.value[1]});
    }
    const auto on_host = static_cast<QueuedKernel&>(kernel).on_host;
    queue_->enqueue(launch.stream, [this, on_host, launch, operands] {
      host_->launch(*on_host, {operands, launch.rows, 0, launch.guard, launch.forward});
    });
  }

  OpaquePtr lay_out_slices(const Pattern& pattern) override {
    queue_->synchronize();
    return outliving_its_use(host_->lay_out_slices(pattern), queue_);
  }
  OpaquePtr pack_values(const Opaque& layout, const Pattern& pattern, ArrayRef values) override {
    queue_->finish();
    OpaquePtr packed = host_->pack_values(layout, pattern, values);
    if (queue_->capture() == 0) return outliving_its_use(packed, queue_);
    queue_->enqueue(0, [=, this, &layout, &pattern] {
      std::memcpy(packed->operand.data, host_->pack_values(layout, pattern, values)->operand.data,
                  values.bytes());
    });
    return packed;
  }

  /// In trips of several iterations, as a graph does, so that the guards are put to work.
  void run_loop(const detail::ResidentLoop& loop) override {
    if (loop.is_direct) {
      for (int k = 0; k < loop.most_iterations; ++k) loop.iterate(k % 2);
      return;
    }
    do {
      replay(loop.identity, [&] {
        for (const int parity : {0, 1, 0, 1}) loop.iterate(parity);
      });
      queue_->synchronize();
    } while (loop.status[0] == 0 && loop.status[1] == 0);
  }

  /// A real graph would repeat the arguments that it first saw, so they must not differ.
  void replay(const detail::Digest& identity, const std::function<void()>& work) override {
    arguments_ = {};
    work();
    const auto [recorded, is_new] = recordings_.try_emplace(identity, arguments_);
    if (recorded->second != arguments_) throw std::logic_error("a replay has other arguments");
    graph_launches_ += is_new ? 0 : 1;
  }
  void count(Statistics& statistics) const override { statistics.graph_launches = graph_launches_; }

 private:
  std::shared_ptr<SimulatedQueue> queue_;
  std::unique_ptr<RowKernels> host_;
  detail::Digest arguments_;
  std::unordered_map<detail::Digest, detail::Digest, detail::DigestHash> recordings_;
  std::int64_t graph_launches_ = 0;
};

class QueuedSparse final : public Queued<detail::SparseKernels> {
 public:
  using Queued::Queued;

  detail::Inspection inspect(const Pattern& a) override { return now().inspect(a); }
  detail::MappedPattern compress(std::int64_t m, std::int64_t n, ArrayRef i, ArrayRef j) override {
    return now().compress(m, n, i, j);
  }
  detail::MappedPattern transpose(const Pattern& a) override { return now().transpose(a); }
  std::shared_ptr<Pattern> unite(const Pattern& a, const Pattern& b) override {
    return now().unite(a, b);
  }
  std::shared_ptr<Pattern> multiply(const detail::PatternProduct& product) override {
    return now().multiply(product);
  }
  detail::Aggregates aggregate(SparseRef a) override { return now().aggregate(a); }
  void multiply_values(SparseRef c, SparseRef a, SparseRef b, bool vendor) override {
    now_or_captured([=](SparseKernels& host) { host.multiply_values(c, a, b, vendor); });
  }
  OpaquePtr list_terms(const Pattern& c, const detail::FactorPattern& a,
                       const detail::FactorPattern& b) override {
    return now().list_terms(c, a, b);
  }
  void sum_terms(ArrayRef c, const Opaque& terms, ArrayRef a, ArrayRef b) override {
    now_or_captured([=, &terms](SparseKernels& host) { host.sum_terms(c, terms, a, b); });
  }
  void sample_product(SparseRef c, ArrayRef a, ArrayRef b, std::int64_t inner) override {
    now_or_captured([=](SparseKernels& host) { host.sample_product(c, a, b, inner); });
  }
  void invert_blocks(ArrayRef inverses, ArrayRef blocks, std::int64_t size) override {
    now_or_captured([=](SparseKernels& host) { host.invert_blocks(inverses, blocks, size); });
  }
  OpaquePtr prepare_spmv(const Pattern& a, detail::Element element) override {
    return now().prepare_spmv(a, element);
  }
  void spmv(ArrayRef y, const Opaque& state, SparseRef a, ArrayRef x) override {
    now_or_captured([=, &state](SparseKernels& host) { host.spmv(y, state, a, x); });
  }
  void spmm(ArrayRef y, SparseRef a, ArrayRef x, std::int64_t columns, bool vendor) override {
    now_or_captured([=](SparseKernels& host) { host.spmm(y, a, x, columns, vendor); });
  }
  void spmm_by_rows(ArrayRef y, ArrayRef sums, SparseRef a, ArrayRef x,
                    std::int64_t columns) override {
    now_or_captured([=](SparseKernels& host) { host.spmm_by_rows(y, sums, a, x, columns); });
  }
  void gemm(ArrayRef c, ArrayRef a, ArrayRef b, const detail::GemmShape& shape) override {
    now_or_captured([=](SparseKernels& host) { host.gemm(c, a, b, shape); });
  }
  OpaquePtr analyse_triangle(SparseRef a, bool lower, std::int64_t columns) override {
    return now().analyse_triangle(a, lower, columns);
  }
  void solve_triangle(ArrayRef x, const Opaque& analysis, SparseRef a, ArrayRef b) override {
    now().solve_triangle(x, analysis, a, b);
  }
  std::shared_ptr<detail::RowLevels> find_levels(const Pattern& a) override {
    return now().find_levels(a);
  }
  void factor_incompletely(ArrayRef factors, const detail::RowLevels& levels,
                           SparseRef a) override {
    now().factor_incompletely(factors, levels, a);
  }
  OpaquePtr factor_tridiagonal(ArrayRef bands) override { return now().factor_tridiagonal(bands); }
  void solve_tridiagonal(ArrayRef x, const Opaque& factors, ArrayRef b) override {
    now().solve_tridiagonal(x, factors, b);
  }
};

}  // namespace

std::shared_ptr<SimulatedQueue> simulated_queue(detail::Target target, unsigned seed) {
  target.device = Device::cuda;
  return std::make_shared<SimulatedQueue>(detail::cpu::make_backend({}).queue, target, seed);
}

Context simulated_context(const std::shared_ptr<SimulatedQueue>& queue, Allocator allocator) {
  // These kernels make patterns in a pool of their own, which must refuse what the device would.
  detail::Backend host = detail::cpu::make_backend({.memory_limit = queue->target().memory_bytes});
  return detail::Access::context(std::make_shared<detail::Engine>(
      detail::Backend{queue, std::make_shared<detail::Pool>(queue, std::move(allocator)),
                      std::make_unique<QueuedRows>(queue, std::move(host.rows)),
                      std::make_unique<QueuedSparse>(queue, std::move(host.sparse)),
                      std::make_unique<QueuedFactors>(queue, std::move(host.factors)),
                      std::make_unique<QueuedQr>(queue, std::move(host.qr))}));
}

Context simulated_context(detail::Target target, unsigned seed) {
  return simulated_context(simulated_queue(target, seed), {});
}

}  // namespace lazysparse::test
