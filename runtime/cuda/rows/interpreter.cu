#include "runtime/cuda/device/dispatch.cuh"
#include "runtime/cuda/device/row_kernel.cuh"
#include "runtime/cuda/rows/interpreted_step.hpp"
#include "runtime/cuda/rows/interpreter.hpp"

namespace lazysparse::detail::cuda {
namespace {

using Operands = RowOperands<most_operands>;

/// Word w of all threads lies side by side, so that no access has a bank conflict.
__device__ __forceinline__ double& word(int number) {
  extern __shared__ double register_file[];
  return register_file[number * blockDim.x + threadIdx.x];
}

template <class T>
constexpr int words_in = (sizeof(T) + sizeof(double) - 1) / sizeof(double);

/// One instruction, as one thread sees it.
class Execution {
 public:
  __device__ Execution(const InterpretedStep& step, int k)
      : step_(step), instruction_(step.instructions[k]), k_(k) {}

  __device__ __forceinline__ void run(const Operands& operands, const RowCursor& cursor) const {
    const RowOperand& first = operands.at[max(instruction_.operands[0], 0)];
    const bool in_rows = instruction_.phase == Phase::rows;
    switch (instruction_.code) {
      case Code::map: return map();
      case Code::load:
        return with_type(instruction_.type, [&]<class T>(T) {
          give(in_rows ? load_row<T>(first, cursor) : load_scalar<T>(first));
        });
      case Code::store:
        if (in_rows && !cursor.has_row()) return;
        return with_type(instruction_.argument_type, [&]<class T>(T) {
          store(first, in_rows ? cursor.row() : 0, argument<T>(0));
        });
      case Code::reduce:
        if (!cursor.has_row()) return;
        return with_accumulator([&]<Reduction R, class T>(math::Accumulator<R, T> total) {
          total.add(argument<T>(0));
          give(total);
        });
      case Code::gather:
        return with_type(instruction_.type, [&]<class T>(T) { give(gather<T>(first, index(0))); });
      case Code::product:
      case Code::packed_product: return multiply(operands, cursor);
      case Code::entry_row: return give(entry_row(first, index(0)));
      case Code::entry_column: return give(entry_column(first, index(0)));
      case Code::entry_count: return give(first.size);
      case Code::find: return give(find_entry(first, index(0), index(1)));
      case Code::row: return give(cursor.row());
    }
  }

  /// The parts of a reduction; none for any other instruction.
  __device__ int part_count() const {
    if (instruction_.code != Code::reduce) return 0;
    return math::part_count(instruction_.reduction, instruction_.argument_type);
  }
  __device__ double& part(int number) const { return word(step_.first_word[k_] + number); }

  __device__ void replace_accumulator_by_result() const {
    with_accumulator([&](auto total) { give(total.result()); });
  }

 private:
  template <class T>
  __device__ __forceinline__ T read(int source) const {
    double words[words_in<T>];
    for (int w = 0; w < words_in<T>; ++w) words[w] = word(step_.first_word[source] + w);
    T value;
    memcpy(&value, words, sizeof(T));
    return value;
  }

  template <class T>
  __device__ __forceinline__ void give(T value) const {
    double words[words_in<T>] = {};
    memcpy(words, &value, sizeof(T));
    for (int w = 0; w < words_in<T>; ++w) part(w) = words[w];
  }

  template <class T>
  __device__ __forceinline__ T argument(int number) const {
    return read<T>(instruction_.registers[number]);
  }
  __device__ long long index(int number) const { return argument<long long>(number); }

  template <class Visit>
  __device__ __forceinline__ void with_accumulator(Visit visit) const {
    with_type(instruction_.argument_type, [&]<class T>(T) {
      dispatch<Reduction::sum, Reduction::max>(instruction_.reduction, [&](auto constant) {
        constexpr Reduction reduction = decltype(constant)::value;
        if constexpr (math::is_defined(reduction, math::element_of<T>)) {
          visit(read<math::Accumulator<reduction, T>>(k_));
        }
      });
    });
  }

  template <Function F, class T>
  __device__ __forceinline__ void map_as() const {
    if constexpr (!math::is_defined(F, math::element_of<T>)) {
      return;
    } else if constexpr (F == Function::cast) {
      with_type(instruction_.type, [&]<class To>(To) { give(math::convert<To>(argument<T>(0))); });
    } else if constexpr (F == Function::where) {
      give(math::where(argument<bool>(0), argument<T>(1), argument<T>(2)));
    } else if constexpr (math::argument_count(F) == 1) {
      give(math::apply<F>(argument<T>(0)));
    } else if constexpr (math::argument_count(F) == 2) {
      give(math::apply<F>(argument<T>(0), argument<T>(1)));
    } else {
      give(math::draw<F, T>(index(0), index(1), index(2)));
    }
  }

  __device__ __forceinline__ void map() const {
    const bool is_random = instruction_.function >= Function::random_uniform;
    with_type(is_random ? instruction_.type : instruction_.argument_type, [&]<class T>(T) {
      dispatch<Function::cast, Function::random_normal>(
          instruction_.function, [&](auto constant) { map_as<decltype(constant)::value, T>(); });
    });
  }

  __device__ __forceinline__ void multiply(const Operands& operands,
                                           const RowCursor& cursor) const {
    const signed char* used = instruction_.operands;
    const auto array = [&](int k) {
      return used[k] == Instruction::none ? nullptr : operands.at[used[k]].data;
    };
    with_type(instruction_.type, [&]<class T>(T) {
      if constexpr (math::is_defined(Function::multiply, math::element_of<T>)) {
        const RowOperand& matrix = operands.at[used[0]];
        give(instruction_.code == Code::product
                 ? product<T>(matrix, array(1), array(2), cursor)
                 : packed_product<T, entries_in_flight>(load_slice(matrix, cursor), matrix,
                                                        operands.at[used[1]], operands.at[used[2]],
                                                        cursor));
      }
    });
  }

  const InterpretedStep& step_;
  const Instruction& instruction_;
  int k_;
};

__device__ void clear_accumulators(const InterpretedStep& step) {
  for (int k = step.phase_start[1]; k < step.phase_start[2]; ++k) {
    const Execution execution(step, k);
    for (int part = 0; part < execution.part_count(); ++part) {
      execution.part(part) = math::empty_part(step.instructions[k].reduction);
    }
  }
}

/// True for the thread that runs the last phase, whose reductions then hold their results.
__device__ bool finish_rows(const InterpretedStep& step, unsigned long long* mailbox) {
  if (step.phase_start[2] == step.phase_start[3]) return false;
  bool finishes = false;
  int merged = 0;
  for (int k = step.phase_start[1]; k < step.phase_start[2]; ++k) {
    const Execution execution(step, k);
    for (int part = 0; part < execution.part_count(); ++part) {
      Parts<1> parts{{step.instructions[k].reduction}, {execution.part(part)}};
      finishes = parts.merge_over_grid(mailbox + merged++ * gridDim.x);
      execution.part(part) = parts.values[0];
    }
    if (finishes && execution.part_count() > 0) execution.replace_accumulator_by_result();
  }
  return merged > 0 ? finishes : Parts<1>{}.merge_over_grid(mailbox);
}

__global__ void __launch_bounds__(interpreter_block_threads, 4)
    interpret(const RowTask task, const __grid_constant__ Operands operands,
              const __grid_constant__ InterpretedStep step) {
  if (is_loop_over(task)) return pass_on_status(task);
  clear_accumulators(step);
  RowCursor cursor(task, task.spread);
  // One loop serves all phases, so that the code of the instructions is there only once.
  for (Phase phase = Phase::before;;) {
    const int* range = step.phase_start + static_cast<int>(phase);
    for (int k = range[0]; k < range[1]; ++k) Execution(step, k).run(operands, cursor);
    if (phase == Phase::after) return;
    if (phase == Phase::rows) cursor.advance();
    phase = cursor.warp_has_rows() ? Phase::rows : Phase::after;
    if (phase == Phase::after && !finish_rows(step, task.mailbox)) return;
  }
}

}  // namespace

const void* interpreting_kernel() { return reinterpret_cast<const void*>(&interpret); }

}  // namespace lazysparse::detail::cuda
