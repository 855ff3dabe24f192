#pragma once

#include <string>

#include "compiler/operation.hpp"

namespace lazysparse::detail {

/// Such as "40.1 MB".
[[nodiscard]] std::string bytes_text(double bytes);

/// Such as "a 3x4 sparse matrix" or "a vector of 5 entries".
[[nodiscard]] std::string shape_text(const Shape& shape);

}  // namespace lazysparse::detail
