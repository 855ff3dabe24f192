// From NAME=FILE and NAME=NUMBER to named values.
#pragma once

#include "runtime/io/host_matrix.hpp"
#include "runtime/text/build.hpp"
#include "tools/cli/request.hpp"

namespace lazysparse::cli {

/// Of a file or of standard input.
template <class Real>
[[nodiscard]] detail::io::HostMatrix<Real> read_input(const std::string& file);

/// The request's inputs, in the current context. If one of them or the formula is complex, all
/// files are.
[[nodiscard]] detail::text::Scope load_scope(const Request& request,
                                             const detail::text::Formula& formula);

}  // namespace lazysparse::cli
