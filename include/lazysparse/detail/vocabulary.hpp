// The words that the typed front end, the compiler and the kernels share.
#pragma once

namespace lazysparse::detail {

enum class Rank : unsigned char { scalar, vector, dense, sparse };

enum class Element : unsigned char { f32, f64, c64, c128, boolean, i32, i64 };

/// Element-wise functions, ordered by their number of arguments.
enum class Function : unsigned char {
  cast,
  negate,
  abs,
  sign,
  sqrt,
  exp,
  log,
  sin,
  cos,
  conj,
  real,
  imag,
  logical_not,

  add,
  subtract,
  multiply,
  divide,
  remainder,
  pow,
  atan2,
  min,
  max,
  less,
  less_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,

  where,
  random_uniform,
  random_normal,
};

enum class Reduction : unsigned char { sum, norm, min, max };

}  // namespace lazysparse::detail
