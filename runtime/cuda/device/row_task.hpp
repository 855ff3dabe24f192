// What the host tells every kernel of a fused step, whether generated or interpreting.
#pragma once

#include "runtime/kernels/row_operand.hpp"

namespace lazysparse::detail::cuda {

inline constexpr int warp_lanes = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

struct RowTask {
  long long rows = 0;
  /// As in RowLaunch.
  const long long* guard = nullptr;
  long long* forward = nullptr;
  /// A word for each block and part of a reduction. All are zero between kernels.
  unsigned long long* mailbox = nullptr;
  /// Start at the last rows, which the previous kernel left in the cache.
  bool backwards = false;
  /// Each row has 2^spread lanes, which share its CSR products. The first does all else. It is 0
  /// with `backwards`, or with a packed product.
  int spread = 0;
};

/// A kernel that needs few operands declares few, and its launch copies no more.
template <int Count>
struct RowOperands {
  RowOperand at[Count];  // NOLINT(modernize-avoid-c-arrays): device code reads it
};

}  // namespace lazysparse::detail::cuda
