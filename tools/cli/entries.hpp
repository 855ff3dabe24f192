#pragma once

#include <complex>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/io/host_matrix.hpp"

namespace lazysparse::cli {

struct Entry {
  std::int32_t row = 0;
  std::int32_t col = 0;
  std::complex<double> value;
};

using Entries = std::vector<Entry>;

inline constexpr auto position = [](const Entry& entry) { return std::pair{entry.row, entry.col}; };

/// Sorted by position, with duplicates summed.
[[nodiscard]] Entries sorted_entries(detail::io::HostMatrix<double> matrix);

}  // namespace lazysparse::cli
