#pragma once

#include <optional>
#include <vector>

#include "compiler/fusion/kernel_size.hpp"
#include "compiler/fusion/trees.hpp"

namespace lazysparse::detail {

/// Compute steps that one fused step can do, each after those it reads; or one other step.
struct Group {
  std::vector<int> members = {};
  /// None while it has only scalar work.
  std::optional<Extent> rows = {};
  bool is_open = false;
  KernelSize size = {};
};

/// In an order in which they can run.
[[nodiscard]] std::vector<Group> group_steps(const Program& program, const Region& region);

}  // namespace lazysparse::detail
