// Matrix Market text to host arrays. Of the rest of the library it needs only the error types.
#pragma once

#include <iosfwd>
#include <lazysparse/detail/export.hpp>
#include <optional>

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::detail::io {

/// Real is float or double. `source` names the text in errors. Memory grows with the text, never
/// with what its header promises; knowing its size in `bytes` saves reallocation.
template <class Real>
[[nodiscard]] LAZYSPARSE_API HostMatrix<Real> parse_matrix(std::istream& text,
                                                           const std::string& source,
                                                           std::optional<std::int64_t> bytes = {});

}  // namespace lazysparse::detail::io
