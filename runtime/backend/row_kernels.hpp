// Fused steps, the packed matrices that they read, and the loops made of them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/digest.hpp"
#include "compiler/instruction.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

/// A fused step made ready to run. It depends on no size or address, and plans keep it.
/// It may die on any thread, while its launches are still queued.
class RowKernel {
 public:
  virtual ~RowKernel() = default;
};

struct RowLaunch {
  std::span<const RowOperand> operands;
  /// With no rows, the phases before and after still run.
  std::int64_t rows = 0;
  int stream = 0;
  /// In a resident loop: the LoopStatus with which this iteration began. Unless that is `running`,
  /// the step writes nothing, except that it copies the status to `forward` if that is set.
  const std::int64_t* guard = nullptr;
  std::int64_t* forward = nullptr;
};

struct ResidentLoop {
  /// Iteration k is guarded by status[k % 2] and writes the other, and both start the same. So
  /// the loop is over, and says why, as soon as either is not `running`.
  std::int64_t* status = nullptr;
  std::int64_t most_iterations = 0;
  /// The launches in one iteration, and the rows of the largest.
  int launches = 0;
  std::int64_t rows = 0;
  /// Equal for two loops only if their iterations queue the same calls with the same arguments.
  Digest identity;
  /// Queues an iteration on the main stream, given k % 2. It neither allocates nor waits.
  std::function<void(int)> iterate;
  /// All iterations are simply queued: in the caller's capture, and in a profile, where `iterate`
  /// may wait after all.
  bool is_direct = false;
};

class RowKernels {
 public:
  virtual ~RowKernels() = default;

  /// Tells which steps are about to be prepared with `generated`, so that they compile side by
  /// side.
  virtual void compile_ahead(std::span<const std::span<const Instruction>> /*steps*/) {}
  /// With `generated`, the step is expected to run often enough to be worth compiling.
  virtual std::shared_ptr<RowKernel> prepare(const std::vector<Instruction>& instructions,
                                             bool generated) = 0;
  virtual void launch(RowKernel& kernel, const RowLaunch& launch) = 0;

  /// The operands of Code::packed_product, for a pattern with 32-bit indices. Neither refers to
  /// the memory of its arguments, and one layout serves every element type. The first may wait.
  virtual OpaquePtr lay_out_slices(const Pattern& pattern) = 0;
  virtual OpaquePtr pack_values(const Opaque& layout, const Pattern& pattern, ArrayRef values) = 0;

  /// Queues iterations until the loop is over. It may queue more, since they are guarded.
  virtual void run_loop(const ResidentLoop& loop) = 0;

  /// Calls `work`, or repeats what it queued for an equal identity. It neither allocates nor waits,
  /// and joins the streams that it forks.
  virtual void replay(const Digest& /*identity*/, const std::function<void()>& work) { work(); }

  virtual void count(Statistics& /*statistics*/) const {}
  virtual void clear_caches() {}
};

/// The CUDA C++ of a fused step, without the headers that all share. Nothing in a build without
/// CUDA.
[[nodiscard]] std::optional<std::string> cuda_source_of(std::span<const Instruction> instructions);

}  // namespace lazysparse::detail
