#include "tools/cli/entries.hpp"

#include <algorithm>

namespace lazysparse::cli {

Entries sorted_entries(detail::io::HostMatrix<double> matrix) {
  add_coordinates(matrix);
  const auto& [header, rows, columns, values] = matrix;
  const bool complex = header.field == detail::io::Field::complex;
  Entries entries(rows.size());
  for (std::size_t k = 0; k < entries.size(); ++k) {
    entries[k] = {rows[k], columns[k],
                  complex ? std::complex(values[2 * k], values[2 * k + 1]) : values[k]};
  }
  std::ranges::stable_sort(entries, {}, position);
  std::size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept > 0 && position(entries[kept - 1]) == position(entry)) {
      entries[kept - 1].value += entry.value;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
  return entries;
}

}  // namespace lazysparse::cli
