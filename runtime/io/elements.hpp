// The type traits of <lazysparse/detail/traits.hpp>, for element types known only at run time.
#pragma once

#include <lazysparse/detail/vocabulary.hpp>

namespace lazysparse::detail::io {

constexpr bool holds_complex(Element element) {
  return element == Element::c64 || element == Element::c128;
}
constexpr bool holds_real(Element element) {
  return element == Element::f32 || element == Element::f64;
}
constexpr bool holds_field(Element element) {
  return holds_real(element) || holds_complex(element);
}
constexpr bool holds_single(Element element) {
  return element == Element::f32 || element == Element::c64;
}

constexpr Element field_element(bool single, bool complex) {
  if (single) return complex ? Element::c64 : Element::f32;
  return complex ? Element::c128 : Element::f64;
}

}  // namespace lazysparse::detail::io
