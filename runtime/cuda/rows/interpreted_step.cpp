#include "runtime/cuda/rows/interpreted_step.hpp"

#include <algorithm>
#include <vector>

#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::cuda {
namespace {

int words_of(const Instruction& instruction) {
  if (instruction.code == Code::store) return 0;
  if (instruction.code == Code::reduce) {
    return math::part_count(instruction.reduction, instruction.argument_type);
  }
  return instruction.type == Element::c128 ? 2 : 1;
}

/// The last instruction that needs each register. What the rows read from before, every row needs.
std::vector<int> last_uses(std::span<const Instruction> instructions, int end_of_rows) {
  std::vector<int> last(instructions.size());
  for (int k = 0; k < std::ssize(instructions); ++k) {
    last[k] = k;
    for (const signed char source : instructions[k].registers) {
      if (source == Instruction::none) continue;
      const bool repeats =
          instructions[k].phase == Phase::rows && instructions[source].phase == Phase::before;
      last[source] = repeats ? end_of_rows : k;
    }
  }
  return last;
}

}  // namespace

InterpretedStep allocate_registers(std::span<const Instruction> instructions) {
  InterpretedStep step;
  std::ranges::copy(instructions, step.instructions);
  for (const Instruction& instruction : instructions) {
    for (int phase = static_cast<int>(instruction.phase) + 1; phase < 4; ++phase) {
      ++step.phase_start[phase];
    }
  }
  const int count = step.phase_start[3];
  const std::vector<int> last = last_uses(instructions, step.phase_start[2]);

  // An instruction reads all its arguments before it writes, so it may take their words.
  std::vector<int> needed_until;
  const auto place = [&](int k, int from, int until) {
    const int words = words_of(instructions[k]);
    const auto gap = std::search_n(needed_until.begin(), needed_until.end(), words, from,
                                   [](int busy_until, int now) { return busy_until <= now; });
    const auto first = static_cast<std::size_t>(gap - needed_until.begin());
    needed_until.resize(std::max(needed_until.size(), first + words));
    std::fill_n(needed_until.begin() + static_cast<std::ptrdiff_t>(first), words, until);
    step.first_word[k] = static_cast<unsigned char>(first);
  };
  for (int k = 0; k < count; ++k) {
    if (instructions[k].code == Code::reduce) place(k, 0, count);
  }
  for (int k = 0; k < count; ++k) {
    if (instructions[k].code != Code::reduce) place(k, k, last[k]);
  }
  step.words = static_cast<int>(needed_until.size());
  return step;
}

}  // namespace lazysparse::detail::cuda
