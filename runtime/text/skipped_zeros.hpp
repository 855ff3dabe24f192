// Whether an element-wise function may skip the zeros that a sparse matrix does not store.
#pragma once

#include <span>

#include "runtime/text/build.hpp"

namespace lazysparse::detail::text {

/// Whether it is sure to give zero where its sparse operands store nothing. The others are scalars.
[[nodiscard]] bool keeps_zeros(Function function, std::span<const Value> operands);

}  // namespace lazysparse::detail::text
