#include <Eigen/OrderingMethods>

#include "runtime/solvers/host/eigen_matrix.hpp"

namespace lazysparse::detail::solvers::host {
namespace {

using Permutation = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, std::int64_t>;

/// The diagonal is what Eigen's minimum degree ordering expects.
ByColumns<float> pattern_of(const Matrix& matrix, bool with_diagonal) {
  std::vector<Eigen::Triplet<float, std::int64_t>> entries;
  for (std::int64_t i = 0; i < matrix.size(); ++i) {
    if (with_diagonal) entries.emplace_back(i, i, 1.0F);
    for (auto k = matrix.offsets[i]; k < matrix.offsets[i + 1]; ++k) {
      entries.emplace_back(i, matrix.columns[k], 1.0F);
    }
  }
  ByColumns<float> pattern(matrix.size(), matrix.size());
  pattern.setFromTriplets(entries.begin(), entries.end());
  return pattern;
}

Order indices_of(const Permutation& permutation) {
  return {permutation.indices().data(), permutation.indices().data() + permutation.size()};
}

}  // namespace

Order inverse_of(const Order& order) {
  Order inverse(order.size());
  for (std::int64_t k = 0; k < std::ssize(order); ++k) inverse[order[k]] = k;
  return inverse;
}

Order cholesky_order(const Matrix& matrix) {
  Permutation permutation;
  Eigen::AMDOrdering<std::int64_t>()(pattern_of(matrix, true), permutation);
  return indices_of(permutation);
}

Order lu_order(const Matrix& matrix) {
  Permutation permutation;
  Eigen::COLAMDOrdering<std::int64_t>()(pattern_of(matrix, false), permutation);
  return inverse_of(indices_of(permutation));
}

// Row i of the factor holds the paths in the elimination tree from the entries of row i up to i.
Fill cholesky_fill(const Matrix& matrix, const Order& order) {
  const std::int64_t n = matrix.size();
  const Order position = inverse_of(order);
  std::vector<std::int64_t> parent(n, -1);
  std::vector<std::int64_t> last_row(n, -1);
  std::vector<double> column_length(n, 1);
  for (std::int64_t i = 0; i < n; ++i) {
    for (auto k = matrix.offsets[order[i]]; k < matrix.offsets[order[i] + 1]; ++k) {
      for (auto j = position[matrix.columns[k]]; j < i && last_row[j] != i; j = parent[j]) {
        if (parent[j] < 0) parent[j] = i;
        last_row[j] = i;
        ++column_length[j];
      }
    }
  }
  Fill fill;
  for (const double length : column_length) {
    fill.entries += length;
    fill.multiplications += length * length / 2;
  }
  return fill;
}

}  // namespace lazysparse::detail::solvers::host
