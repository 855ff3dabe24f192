// Runs fused steps block by block, so that what one operation writes is in the cache for the next.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/cpu/rows/row_program.hpp"

namespace lazysparse::detail::cpu {

class Interpreter {
 public:
  explicit Interpreter(Team team);

  /// After this, running the program allocates nothing.
  void make_room_for(const RowProgram& program);
  void run(const RowProgram& program, const RowOperand* operands, std::int64_t rows);

 private:
  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };
  struct alignas(64) ChunkPartials : std::array<Partial, most_reductions> {};

  void run_rows(const RowProgram& program, const Frame& scalars, std::int64_t rows);
  void run_chunk(const RowProgram& program, const RowOperand* operands, Range rows, int thread,
                 ChunkPartials& partials);
  std::byte* scratch(int thread, const RowProgram::Temporary& place);

  Team team_;
  /// A block of each temporary for each thread: tens of kilobytes a thread, whatever the data.
  std::vector<CacheLine> scratch_;
  std::int64_t lines_per_thread_ = 0;
  std::vector<ChunkPartials> partials_;
};

}  // namespace lazysparse::detail::cpu
