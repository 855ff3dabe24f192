#include "runtime/io/expand_symmetry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/io/messages.hpp"

namespace lazysparse::detail::io {
namespace {

/// Part 0 of a value is real, and part 1 imaginary.
template <class Real>
Real mirrored(Real number, std::size_t part, Symmetry symmetry) {
  const bool negated =
      symmetry == Symmetry::skew_symmetric || (symmetry == Symmetry::hermitian && part == 1);
  return negated ? -number : number;
}

void reject_mirrored_pairs(const Header& header, const std::vector<std::int32_t>& rows,
                           const std::vector<std::int32_t>& columns) {
  std::vector<std::pair<std::int32_t, std::int32_t>> upper;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k] < columns[k]) upper.emplace_back(rows[k], columns[k]);
  }
  if (upper.empty()) return;
  std::ranges::sort(upper);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k] > columns[k] && std::ranges::binary_search(upper, std::pair{columns[k], rows[k]})) {
      fail_at(header.source, header.banner_line,
              fmt::format("a {0} file stores one triangle, but this one has both ({1}, {2}) and "
                          "({2}, {1}). If it holds the whole matrix, change '{0}' to 'general'.",
                          word_for(header.symmetry), rows[k] + 1, columns[k] + 1));
    }
  }
}

template <class Real>
void expand_coordinates(HostMatrix<Real>& matrix) {
  auto& [header, rows, columns, values] = matrix;
  reject_mirrored_pairs(header, rows, columns);
  const std::size_t parts = parts_of(header.field);
  const std::size_t given = rows.size();
  for (std::size_t k = 0; k < given; ++k) {
    if (rows[k] == columns[k]) continue;
    rows.push_back(columns[k]);
    columns.push_back(rows[k]);
    for (std::size_t part = 0; part < parts; ++part) {
      values.push_back(mirrored(values[k * parts + part], part, header.symmetry));
    }
  }
}

template <class Real>
void expand_array(HostMatrix<Real>& matrix) {
  const Symmetry symmetry = matrix.header.symmetry;
  const auto n = static_cast<std::size_t>(matrix.header.rows);
  const std::size_t parts = parts_of(matrix.header.field);
  std::vector<Real> full(n * n * parts);
  auto given = matrix.values.begin();
  for (std::size_t j = 0; j < n; ++j) {
    for (std::size_t i = symmetry == Symmetry::skew_symmetric ? j + 1 : j; i < n; ++i) {
      for (std::size_t part = 0; part < parts; ++part, ++given) {
        full[(i * n + j) * parts + part] = mirrored(*given, part, symmetry);
        full[(j * n + i) * parts + part] = *given;  // last, so that the diagonal stays as given
      }
    }
  }
  matrix.values = std::move(full);
}

}  // namespace

template <class Real>
void expand_symmetry(HostMatrix<Real>& matrix) {
  if (matrix.header.symmetry == Symmetry::general) return;
  if (matrix.header.layout == Layout::coordinate) {
    expand_coordinates(matrix);
  } else {
    expand_array(matrix);
  }
}

template void expand_symmetry(HostMatrix<float>&);
template void expand_symmetry(HostMatrix<double>&);

}  // namespace lazysparse::detail::io
