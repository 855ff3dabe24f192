#pragma once

#include <cstdint>

namespace lazysparse::detail {

/// A rows x cols product of column-major factors. A transposed one is stored the other way round.
struct GemmShape {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t inner = 0;
  bool transpose_left = false;
  bool transpose_right = false;
};

}  // namespace lazysparse::detail
