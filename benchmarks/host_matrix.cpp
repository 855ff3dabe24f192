#include "benchmarks/host_matrix.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace lazysparse::bench {

std::vector<double> multiply_transposed(const HostMatrix& A, std::span<const double> x) {
  std::vector<double> y(A.cols);
  for (int row = 0; row < A.rows(); ++row) {
    for (int k = A.offsets[row]; k < A.offsets[row + 1]; ++k) {
      y[A.columns[k]] += A.values[k] * x[row];
    }
  }
  return y;
}

std::vector<double> multiply_gram(const HostMatrix& A, std::span<const double> x) {
  return multiply_transposed(A, multiply(A, x));
}

void require_close(const char* what, std::span<const double> actual,
                   std::span<const double> expected, double tolerance) {
  if (actual.size() != expected.size()) {
    throw std::runtime_error(
        fmt::format("{} has {} entries, not {}", what, actual.size(), expected.size()));
  }
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    difference += (actual[i] - expected[i]) * (actual[i] - expected[i]);
    size += expected[i] * expected[i];
  }
  const double error = std::sqrt(difference / size);
  if (!(error <= tolerance)) {
    throw std::runtime_error(fmt::format("{} is off by {:.3g}, over {:g}", what, error, tolerance));
  }
}

}  // namespace lazysparse::bench
