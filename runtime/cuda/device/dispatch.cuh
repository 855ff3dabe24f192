// From the enumerators in an instruction to template arguments.
#pragma once

#include <type_traits>

#include "runtime/kernels/numbers.hpp"

namespace lazysparse::detail::cuda {

/// Calls `visit` with the std::integral_constant for `value`, which is in [First, Last].
template <auto First, auto Last, class Visit>
__device__ __forceinline__ void dispatch(decltype(First) value, Visit visit) {
  using Enum = decltype(First);
  if constexpr (First == Last) {
    visit(std::integral_constant<Enum, First>{});
  } else {
    constexpr int middle = (static_cast<int>(First) + static_cast<int>(Last)) / 2;
    if (value <= static_cast<Enum>(middle)) {
      dispatch<First, static_cast<Enum>(middle)>(value, visit);
    } else {
      dispatch<static_cast<Enum>(middle + 1), Last>(value, visit);
    }
  }
}

/// Calls `visit` with a zero of that type.
template <class Visit>
__device__ __forceinline__ void with_type(Element element, Visit visit) {
  dispatch<Element::f32, Element::i64>(
      element, [&](auto constant) { visit(math::TypeOf<decltype(constant)::value>{}); });
}

}  // namespace lazysparse::detail::cuda
