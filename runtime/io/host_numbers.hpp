#pragma once

#include <lazysparse/detail/term.hpp>
#include <vector>

namespace lazysparse::detail::io {

/// Runs a real, complex or mask term and gives its `count` values exactly, as doubles: two for a
/// complex value, and 0 or 1 for a mask.
[[nodiscard]] std::vector<double> host_numbers(const untyped::Term& term, std::int64_t count);

}  // namespace lazysparse::detail::io
