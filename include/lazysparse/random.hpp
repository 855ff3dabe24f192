// Random vectors. Entry k depends on the seed, the counter and k alone, on every back end.
#pragma once

#include <lazysparse/detail/structure_terms.hpp>
#include <lazysparse/expressions.hpp>

namespace lazysparse {

/// Uniform in [0, 1); for complex T, in both parts.
template <class T>
VectorExpr<T> random_uniform(std::int64_t size, const ScalarExpr<std::int64_t>& seed,
                             const ScalarExpr<std::int64_t>& counter = 0) {
  static_assert(detail::is_field<T>, "lazysparse: random vectors are real or complex");
  return VectorExpr<T>(detail::untyped::random(detail::Function::random_uniform,
                                               detail::element_of<T>(), size, term_of(seed),
                                               term_of(counter)));
}

/// Mean 0 and variance 1; for complex T, in both parts.
template <class T>
VectorExpr<T> random_normal(std::int64_t size, const ScalarExpr<std::int64_t>& seed,
                            const ScalarExpr<std::int64_t>& counter = 0) {
  static_assert(detail::is_field<T>, "lazysparse: random vectors are real or complex");
  return VectorExpr<T>(detail::untyped::random(detail::Function::random_normal,
                                               detail::element_of<T>(), size, term_of(seed),
                                               term_of(counter)));
}

}  // namespace lazysparse
