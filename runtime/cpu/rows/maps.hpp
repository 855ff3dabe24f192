// Element-wise functions on blocks of rows.
#pragma once

#include "runtime/cpu/rows/operation.hpp"

namespace lazysparse::detail::cpu {

/// Null if the function does not exist for the instruction's types.
[[nodiscard]] BlockFunction map_function(const Instruction& instruction);

/// What the registers (a, b, c) give in one pass, rounded as in two.
enum class ProductSum { ab_plus_c, ab_minus_c, c_minus_ab };
[[nodiscard]] BlockFunction product_sum_function(ProductSum form, Element field);

}  // namespace lazysparse::detail::cpu
