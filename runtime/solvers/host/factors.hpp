// Sparse factorisations on the host, in double precision. Only this folder includes Eigen.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace lazysparse::detail::solvers::host {

using Order = std::vector<std::int64_t>;

/// Square, in sorted CSR form.
struct Matrix {
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> columns;
  /// A complex entry takes two places.
  std::vector<double> values;
  bool complex = false;

  [[nodiscard]] std::int64_t size() const { return std::ssize(offsets) - 1; }
};

/// x = gather(solve(upper, solve(lower, gather(b, rhs_order))), solution_order)
struct Factors {
  Matrix lower;
  Matrix upper;
  Order rhs_order;
  Order solution_order;
};

struct Fill {
  double entries = 0;
  double multiplications = 0;
};

// These three read the pattern alone. An order lists the unknowns as they are eliminated.
[[nodiscard]] Order cholesky_order(const Matrix& matrix);
[[nodiscard]] Fill cholesky_fill(const Matrix& matrix, const Order& order);
[[nodiscard]] Order lu_order(const Matrix& matrix);

/// Reads one triangle. Nothing if a pivot is not positive.
[[nodiscard]] std::optional<Factors> cholesky(const Matrix& matrix, const Order& order);
/// With partial pivoting. Nothing if a pivot is zero.
[[nodiscard]] std::optional<Factors> lu(const Matrix& matrix, const Order& order);

[[nodiscard]] Order inverse_of(const Order& order);

}  // namespace lazysparse::detail::solvers::host
