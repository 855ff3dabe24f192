// The factors of a product whose pattern is to be found, and whether that product can fit.
#pragma once

#include <cstdint>

#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

struct PatternProduct {
  /// Throws OutOfMemory if so many entries exceed the limit, with their values. It takes the count,
  /// or first a lower bound on it, since even counting could take hours.
  void require_room(const Queue& queue, std::int64_t entries) const;
  [[nodiscard]] bool is_wide() const { return left.is_wide() || right.is_wide(); }

  const Pattern& left;
  const Pattern& right;
  /// What later steps will allocate for each entry.
  std::int64_t value_bytes = 0;
};

}  // namespace lazysparse::detail
