// Plain linear algebra on the host, against which results are checked.
#pragma once

#include <span>
#include <vector>

namespace lazysparse::bench {

/// Compressed rows with sorted columns.
struct HostMatrix {
  int cols = 0;
  std::vector<int> offsets = {0};
  std::vector<int> columns = {};
  std::vector<double> values = {};

  [[nodiscard]] int rows() const { return static_cast<int>(offsets.size()) - 1; }
  void add_entry(int column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(static_cast<int>(columns.size())); }
};

/// For HostMatrix and Csr<double> alike.
template <class Matrix>
std::vector<double> multiply(const Matrix& A, std::span<const double> x) {
  std::vector<double> y(A.offsets.size() - 1);
  for (std::size_t row = 0; row < y.size(); ++row) {
    for (auto k = A.offsets[row]; k < A.offsets[row + 1]; ++k) {
      y[row] += A.values[k] * x[A.columns[k]];
    }
  }
  return y;
}

std::vector<double> multiply_transposed(const HostMatrix& A, std::span<const double> x);

/// AᵀAx, factor by factor.
std::vector<double> multiply_gram(const HostMatrix& A, std::span<const double> x);

/// Throws unless |actual - expected| <= tolerance * |expected|.
void require_close(const char* what, std::span<const double> actual,
                   std::span<const double> expected, double tolerance);

}  // namespace lazysparse::bench
