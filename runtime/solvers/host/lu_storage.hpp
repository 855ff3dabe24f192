// Eigen's SparseLU grows its arrays by a resize that leaves a dangling pointer if it throws, and
// then frees that again. These take its place for our types, and must come before any use of
// SparseLU.
#pragma once

#include <Eigen/SparseLU>
#include <complex>
#include <cstdint>
#include <new>

namespace lazysparse::detail::solvers::host {

/// As SparseLUImpl::expand. Only the first allocation, which Eigen retries with less, returns -1.
template <class Items>
Eigen::Index grow_lu_array(Items& items, Eigen::Index& length, Eigen::Index used, bool keeps_length,
                           Eigen::Index& expansions) {
  const bool is_first = expansions == 0;
  try {
    Items grown(is_first || keeps_length ? length : length + length / 2 + 1);
    grown.head(used) = items.head(used);
    items.swap(grown);
  } catch (const std::bad_alloc&) {
    if (is_first) return -1;
    throw;
  }
  length = items.size();
  if (!is_first) ++expansions;
  return 0;
}

}  // namespace lazysparse::detail::solvers::host

#define LAZYSPARSE_GROW_LU_ARRAY(Scalar, Item)                                                  \
  template <>                                                                                   \
  template <>                                                                                   \
  inline Eigen::Index Eigen::internal::SparseLUImpl<Scalar, std::int64_t>::expand(              \
      Eigen::VectorX<Item>& items, Index& length, Index used, Index keeps, Index& expansions) { \
    return lazysparse::detail::solvers::host::grow_lu_array(items, length, used, keeps != 0,    \
                                                            expansions);                        \
  }

LAZYSPARSE_GROW_LU_ARRAY(double, double)
LAZYSPARSE_GROW_LU_ARRAY(double, std::int64_t)
LAZYSPARSE_GROW_LU_ARRAY(std::complex<double>, std::complex<double>)
LAZYSPARSE_GROW_LU_ARRAY(std::complex<double>, std::int64_t)
#undef LAZYSPARSE_GROW_LU_ARRAY
