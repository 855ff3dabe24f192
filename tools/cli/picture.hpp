#pragma once

#include <string>

#include "tools/cli/entries.hpp"

namespace lazysparse::cli {

/// The pattern in framed ASCII, darker where more is stored. The shape must not be empty.
[[nodiscard]] std::string sparsity_picture(const Entries& entries, std::int64_t rows,
                                           std::int64_t cols);

}  // namespace lazysparse::cli
