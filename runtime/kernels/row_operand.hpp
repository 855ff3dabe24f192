// An operand of a fused step, as its kernel receives it. Generated kernels include this too.
#pragma once

namespace lazysparse::detail {

struct RowOperand {
  /// The items of an array, a scalar, or the columns of a pattern. Null for a scalar in `value`.
  void* data = nullptr;
  /// Of a pattern.
  const void* offsets = nullptr;
  /// The items of an array, or the entries of a pattern.
  long long size = 0;
  /// Of a pattern.
  long long rows = 0;
  /// Its first bytes are those of the scalar, whatever the element type.
  double value[2] = {};  // NOLINT(modernize-avoid-c-arrays): device code reads it
  /// A pattern with 64-bit indices.
  bool wide = false;
};

}  // namespace lazysparse::detail
