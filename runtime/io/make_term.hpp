#pragma once

#include <lazysparse/detail/term.hpp>

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::detail::io {

/// A vector, dense or sparse value in the precision of Real. Throws InputError if the file is
/// complex and the value is not, or if its shape does not suit the rank.
template <class Real>
[[nodiscard]] LAZYSPARSE_API untyped::Term make_term(HostMatrix<Real> matrix, Rank rank,
                                                     bool complex, InputOptions options);

}  // namespace lazysparse::detail::io
