#pragma once

#include <string_view>

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// What runs a step on a device.
struct Routine {
  std::string_view name;
  /// For an nnz or an outcome, and only on a GPU.
  bool host_waits = false;
};

[[nodiscard]] Routine routine_of(const Action& action, const Target& target);

}  // namespace lazysparse::detail
