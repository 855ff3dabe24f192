#pragma once

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::detail::io {

/// Adds the entries that a symmetric, skew-symmetric or Hermitian file leaves out. Throws
/// InputError if it gave an entry and its mirror image, which would otherwise count twice.
template <class Real>
void expand_symmetry(HostMatrix<Real>& matrix);

}  // namespace lazysparse::detail::io
