#pragma once

#include "compiler/elements.hpp"

namespace lazysparse::detail::io {

constexpr Element field_element(bool single, bool complex) {
  if (single) return complex ? Element::c64 : Element::f32;
  return complex ? Element::c128 : Element::f64;
}

}  // namespace lazysparse::detail::io
