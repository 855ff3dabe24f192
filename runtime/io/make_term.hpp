#pragma once

#include <lazysparse/detail/term.hpp>

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::detail::io {

/// Throws InputError if the file is complex and the value is not, or if its shape does not suit
/// the rank.
void check_request(const Header& header, Rank rank, bool complex);

/// A vector, dense or sparse value in the precision of Real. Throws as check_request does.
template <class Real>
[[nodiscard]] untyped::Term make_term(HostMatrix<Real> matrix, Rank rank, bool complex,
                                      InputOptions options);

}  // namespace lazysparse::detail::io
