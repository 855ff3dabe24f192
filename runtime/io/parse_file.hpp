#pragma once

#include <filesystem>

#include "runtime/io/parse_matrix.hpp"

namespace lazysparse::detail::io {

/// parse_matrix on a file, which may be a pipe or a device.
template <class Real>
[[nodiscard]] HostMatrix<Real> parse_file(const std::filesystem::path& path,
                                          const ReadObserver& observer = {},
                                          const HeaderCheck& check = {});

}  // namespace lazysparse::detail::io
