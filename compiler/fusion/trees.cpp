#include "compiler/fusion/trees.hpp"

#include <algorithm>
#include <unordered_map>

#include "compiler/fusion/kernel_size.hpp"

namespace lazysparse::detail {
namespace {

/// Small enough for the limits on operands and instructions alike, with room for a second tree.
constexpr int most_tree_instructions = 44;

struct Uses {
  int writer = -1;
  /// Steps that read it, other than to write a loop's state.
  int readers = 0;
  int last_reader = -1;
  bool is_next_state = false;
};

std::unordered_map<SlotId, Uses> count_uses(const Program& program, const Region& region) {
  std::unordered_map<SlotId, Uses> uses(2 * region.steps.size());
  for (int index = 0; index < static_cast<int>(region.steps.size()); ++index) {
    const Step& step = region.steps[index];
    if (writes_state(step, program)) {
      uses[step.reads.front()].is_next_state = true;
      continue;
    }
    for (const SlotId id : step.writes) uses[id].writer = index;
    for (const SlotId id : step.reads) {
      Uses& use = uses[id];
      if (use.last_reader != index) ++use.readers;
      use.last_reader = index;
    }
  }
  for (const SlotId id : region.results) uses[id].readers += 2;
  return uses;
}

}  // namespace

std::vector<Tree> find_trees(const Program& program, const Region& region) {
  auto uses = count_uses(program, region);
  const std::size_t count = region.steps.size();
  std::vector<Tree> trees(count);
  std::vector<int> sizes(count);
  std::vector<bool> waits_for_others(count);

  for (int index = 0; index < static_cast<int>(count); ++index) {
    const Step& step = region.steps[index];
    Tree& tree = trees[index];
    if (const auto* compute = std::get_if<Compute>(&step.action)) {
      KernelSize own;
      own.add(program, *compute, false);
      sizes[index] = own.instructions() + static_cast<int>(compute->whole.size());
      const bool over_rows = is_over_rows(*compute, program);
      for (const In argument : compute->local) {
        const Uses& use = uses[argument.id];
        if (use.writer < 0 || trees[use.writer].members.empty()) continue;
        const Step& writer = region.steps[use.writer];
        const auto* part = std::get_if<Compute>(&writer.action);
        const auto is_argument = [&](In whole) { return whole.id == argument.id; };
        bool joins = part != nullptr && part->code != Code::reduce && use.readers == 1 &&
                     !use.is_next_state && writer.stage == step.stage &&
                     std::ranges::none_of(compute->whole, is_argument) &&
                     sizes[index] + sizes[use.writer] <= most_tree_instructions;
        if (joins && is_over_rows(*part, program)) {
          joins = part->rows == compute->rows;
        } else if (joins && over_rows && !step.is_cached()) {
          joins = !waits_for_others[use.writer];  // else one thread does it, after the reduction
        }
        waits_for_others[index] = waits_for_others[index] || !joins || waits_for_others[use.writer];
        if (!joins) continue;
        sizes[index] += sizes[use.writer];
        auto& members = trees[use.writer].members;
        tree.members.insert(tree.members.end(), members.begin(), members.end());
        members.clear();
      }
      const Uses& result = uses[compute->result.id];
      tree.feeds_only_state = result.is_next_state && result.readers == 0 &&
                              program.slots[compute->result.id].kind == SlotKind::array;
    }
    tree.members.push_back(index);
  }
  std::erase_if(trees, [](const Tree& tree) { return tree.members.empty(); });
  return trees;
}

}  // namespace lazysparse::detail
