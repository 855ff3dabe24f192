#pragma once

#include <array>
#include <optional>

#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

/// The bytes of one item of any element type, padded with zeros.
using HostScalar = std::array<double, 2>;

/// What an expression gave. A scalar from the host has no array.
struct Value {
  ArrayPtr values = {};
  /// Of a sparse matrix; always interned.
  PatternPtr pattern = {};
  std::optional<HostScalar> on_host = {};
};

}  // namespace lazysparse::detail
