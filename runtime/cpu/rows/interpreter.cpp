#include "runtime/cpu/rows/interpreter.hpp"

#include <algorithm>

#include "runtime/cpu/row_chunks.hpp"

namespace lazysparse::detail::cpu {
namespace {

void run_operations(const std::vector<Operation>& operations, const Frame& frame) {
  for (const Operation& operation : operations) operation.run(operation, frame);
}

/// The largest matrix decides where the chunks are cut.
RowChunks chunks_of(const RowProgram& program, const RowOperand* operands, std::int64_t rows) {
  AnyCsr largest;
  for (const int matrix : program.matrices) {
    if (operands[matrix].size > largest.entries) largest = any_csr(operands[matrix]);
  }
  largest.rows = rows;
  return RowChunks(largest, program.weight);
}

bool must_copy(const RowProgram::Load& load, const RowOperand* operands) {
  const void* array = operands[load.window.operand].data;
  if (array == nullptr) return true;
  return std::any_of(load.early_stores.begin(), load.early_stores.end(),
                     [&](int stored) { return operands[stored].data == array; });
}

void move_window(const RowProgram::Window& window, Frame& frame) {
  frame.registers[window.register_number] =
      static_cast<std::byte*>(frame.operands[window.operand].data) +
      frame.rows.begin * window.item_bytes;
}

}  // namespace

Interpreter::Interpreter(Team team) : team_(team), partials_(RowChunks::most) {}

void Interpreter::make_room_for(const RowProgram& program) {
  const std::int64_t lines = divide_up(program.scratch_bytes, sizeof(CacheLine));
  if (lines <= lines_per_thread_) return;
  scratch_.resize(lines * team_.size());
  lines_per_thread_ = lines;
}

std::byte* Interpreter::scratch(int thread, const RowProgram::Temporary& place) {
  return reinterpret_cast<std::byte*>(scratch_.data() + thread * lines_per_thread_) + place.offset;
}

void Interpreter::run(const RowProgram& program, const RowOperand* operands, std::int64_t rows) {
  struct alignas(16) Scalar {
    std::array<std::byte, 16> bytes;
  };
  std::array<Scalar, most_instructions> values;
  Frame scalars;
  scalars.operands = operands;
  for (int k = 0; k < program.register_count; ++k) scalars.registers[k] = &values[k];

  run_operations(program.before, scalars);
  if (!program.rows.empty()) run_rows(program, scalars, rows);
  run_operations(program.after, scalars);
}

void Interpreter::run_rows(const RowProgram& program, const Frame& scalars, std::int64_t rows) {
  // All threads read these from the scratch of the first.
  for (const RowProgram::Uniform& uniform : program.uniforms) {
    uniform.broadcast(scratch(0, uniform.place), scalars.registers[uniform.place.register_number],
                      std::min<std::int64_t>(rows, block_rows));
  }

  const RowChunks chunks = chunks_of(program, scalars.operands, rows);
  team_.run(chunks.count(), chunks.work(), [&](std::int64_t chunk, int thread) {
    run_chunk(program, scalars.operands, chunks[chunk], thread, partials_[chunk]);
  });

  for (std::size_t k = 0; k < program.totals.size(); ++k) {
    const RowProgram::Total& total = program.totals[k];
    for (std::int64_t chunk = 1; chunk < chunks.count(); ++chunk) {
      merge_partial(total.reduction, partials_[0][k], partials_[chunk][k]);
    }
    total.reducer.write_result(partials_[0][k], scalars.registers[total.register_number]);
  }
}

void Interpreter::run_chunk(const RowProgram& program, const RowOperand* operands, Range rows,
                            int thread, ChunkPartials& partials) {
  Frame frame;
  frame.operands = operands;
  for (const RowProgram::Temporary& temporary : program.temporaries) {
    frame.registers[temporary.register_number] = scratch(thread, temporary);
  }
  for (const RowProgram::Uniform& uniform : program.uniforms) {
    frame.registers[uniform.place.register_number] = scratch(0, uniform.place);
  }
  for (std::size_t k = 0; k < program.totals.size(); ++k) {
    partials[k] = empty_partial(program.totals[k].reduction);
    frame.registers[program.totals[k].register_number] = &partials[k];
  }

  for (std::int64_t first = rows.begin; first < rows.end; first += block_rows) {
    frame.rows = {first, std::min(first + block_rows, rows.end)};
    for (const RowProgram::Load& load : program.loads) {
      must_copy(load, operands) ? load.copy.run(load.copy, frame) : move_window(load.window, frame);
    }
    for (const RowProgram::Window& window : program.direct_stores) move_window(window, frame);
    run_operations(program.rows, frame);
  }
}

}  // namespace lazysparse::detail::cpu
