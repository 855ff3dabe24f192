// Dense least squares on the host, in double precision.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace lazysparse::detail::solvers::host {

/// Column-major. A complex entry takes two places.
struct DenseMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<double> values;
  bool complex = false;
};

struct RankRule {
  /// Pivots no larger than this times the first count as zero.
  double tolerance = 0;
  /// The rule applies to the matrix with all rows scaled to one size, since weights on the rows do
  /// not change the rank.
  bool ignores_weights = false;
};

class Decomposition {
 public:
  virtual ~Decomposition() = default;

  /// The shortest x that minimises the residual.
  [[nodiscard]] virtual std::vector<double> solve(const std::vector<double>& b) const = 0;
};

/// A complete orthogonal decomposition. Sorted rows and pivoted columns make it accurate row by
/// row, however the rows are weighted (Cox and Higham).
[[nodiscard]] std::unique_ptr<Decomposition> decompose(const DenseMatrix& matrix, RankRule rule);

}  // namespace lazysparse::detail::solvers::host
