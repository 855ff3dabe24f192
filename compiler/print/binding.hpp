// How tightly operators bind, for leaving out parentheses.
#pragma once

#include "compiler/elements.hpp"

namespace lazysparse::detail {

enum class Binding { logic, comparison, sum, product, prefix };

inline Binding binding_of(Function function) {
  if (function == Function::add || function == Function::subtract) return Binding::sum;
  if (function < Function::less) return Binding::product;
  return is_comparison(function) ? Binding::comparison : Binding::logic;
}

inline Binding tighter(Binding binding) {
  return static_cast<Binding>(static_cast<int>(binding) + 1);
}

}  // namespace lazysparse::detail
