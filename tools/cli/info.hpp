#pragma once

#include <string>

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::cli {

/// Shape, symmetry, row lengths, range of values and a picture. Needs no device, and no memory
/// for rows that are empty.
[[nodiscard]] std::string describe_matrix(detail::io::HostMatrix<double> matrix);

}  // namespace lazysparse::cli
