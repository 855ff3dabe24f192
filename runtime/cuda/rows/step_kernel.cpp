#include "runtime/cuda/rows/step_kernel.hpp"

#include <algorithm>
#include <array>

#include "compiler/routine_limits.hpp"
#include "runtime/cuda/rows/interpreter.hpp"
#include "runtime/cuda/rows/kernel_source.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// What every device gives a block unasked, less what the reductions use.
constexpr int register_file_bytes = 47 << 10;
constexpr int first_overlapping_architecture = 90;
constexpr int fewest_block_threads = 256;

/// A step of few rows takes as long as its busiest multiprocessor, so all get equally many.
int block_threads(long long rows, int multiprocessors, int most_threads) {
  const long long share = divide_up(rows, multiprocessors);
  if (share > 2LL * most_threads) return most_threads;
  const long long threads = share > most_threads ? divide_up(share, 2) : share;
  const int whole_warps = static_cast<int>(divide_up(threads, warp_lanes)) * warp_lanes;
  return std::min(std::max(whole_warps, fewest_block_threads), most_threads);
}

/// Few rows leave most of a device idle while each thread waits for one entry after another.
int spread_of(const StepShape& shape, long long rows, std::span<const RowOperand> operands) {
  if (!shape.can_be_spread() || rows == 0) return 0;
  long long entries = 0;
  for (const signed char k : shape.multiplied_patterns)
    entries = std::max(entries, operands[k].size);
  constexpr long long entries_a_lane = 3;
  int spread = 0;
  while ((1 << spread) < warp_lanes && (2 * rows << spread) <= most_spread_threads &&
         (entries_a_lane * rows << spread) < entries) {
    ++spread;
  }
  return spread;
}

}  // namespace

StepKernel::StepKernel(Gpu& gpu, std::span<const Instruction> instructions, const void* generated)
    : shape_(instructions),
      function_(generated),
      threads_(generated_block_threads),
      overlaps_(generated != nullptr && gpu.architecture() >= first_overlapping_architecture) {
  if (generated == nullptr) {
    interpreted_ = allocate_registers(instructions);
    function_ = interpreting_kernel();
    const int thread_bytes = interpreted_->words * static_cast<int>(sizeof(double));
    threads_ = interpreter_block_threads;
    while (threads_ > warp_lanes && threads_ * thread_bytes > register_file_bytes) threads_ /= 2;
    shared_bytes_ = threads_ * thread_bytes;
  }
  int resident = 0;
  gpu.check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, function_, threads_, shared_bytes_),
      "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
  most_blocks_ =
      std::clamp(resident * gpu.multiprocessors(), 1, mailbox_words / std::max(shape_.parts, 1));
}

void StepKernel::launch(Gpu& gpu, RowTask task, std::span<const RowOperand> operands, int stream) {
  if (!shape_.has_rows) task.rows = 0;
  task.spread = spread_of(shape_, task.rows, operands);
  const long long lanes = task.rows << task.spread;
  const int threads = block_threads(lanes, gpu.multiprocessors(), threads_);
  const long long blocks = std::max<long long>(divide_up(lanes, threads), 1LL);
  if (blocks <= most_blocks_ || task.spread > 0) task.backwards = false;

  RowOperands<most_operands> all_operands;
  std::ranges::copy(operands, all_operands.at);
  std::array<void*, 3> arguments{&task, &all_operands, interpreted_ ? &*interpreted_ : nullptr};

  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t configuration{};
  configuration.gridDim = dim3(static_cast<unsigned>(std::min<long long>(blocks, most_blocks_)));
  configuration.blockDim = dim3(threads);
  configuration.dynamicSmemBytes = shared_bytes_;
  configuration.stream = gpu.stream(stream);
  configuration.attrs = &overlap;
  configuration.numAttrs = overlaps_ ? 1 : 0;
  gpu.check(cudaLaunchKernelExC(&configuration, function_, arguments.data()),
            "launching a fused step");
}

}  // namespace lazysparse::detail::cuda
