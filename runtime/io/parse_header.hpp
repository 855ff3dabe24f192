#pragma once

#include "runtime/io/host_matrix.hpp"
#include "runtime/io/line_reader.hpp"

namespace lazysparse::detail::io {

/// Reads the banner and the size line, and checks them against each other and the limits.
[[nodiscard]] Header parse_header(LineReader& reader);

}  // namespace lazysparse::detail::io
