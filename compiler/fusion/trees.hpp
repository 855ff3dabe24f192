#pragma once

#include <vector>

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// A step, last, after the Compute steps that only it needs. They stay together, so that nothing
/// between them is stored.
struct Tree {
  std::vector<int> members;
  /// Only the state of a loop takes its result, so it can run as late as is cheapest.
  bool feeds_only_state = false;
};

/// In the order of their last steps.
[[nodiscard]] std::vector<Tree> find_trees(const Program& program, const Region& region);

[[nodiscard]] inline bool is_over_rows(const Compute& compute, const Program& program) {
  return compute.code == Code::reduce || program.slots[compute.result.id].kind == SlotKind::array;
}

[[nodiscard]] inline bool writes_state(const Step& step, const Program& program) {
  return program.slots[step.writes.front()].home == Home::variable;
}

}  // namespace lazysparse::detail
