#include "runtime/solvers/host/qr.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <complex>
#include <numeric>

namespace lazysparse::detail::solvers::host {
namespace {

using Eigen::Index;
using Eigen::numext::conj;

template <class T>
using Table = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
template <class T>
using Column = Eigen::Matrix<T, Eigen::Dynamic, 1>;

std::vector<Index> first_indices(Index count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Householder QR with column pivoting, of a matrix whose entries are at most about 1. R is above
/// the diagonal of `table` and in `pivots`; the reflectors, of length 1, are on and below it.
template <class T>
struct Reflections {
  Reflections() = default;
  /// Stops at a pivot no larger than `tolerance` times the first.
  Reflections(Table<T> matrix, double tolerance)
      : table(std::move(matrix)), order(first_indices(table.cols())) {
    std::vector<double> squares(table.cols());
    for (Index j = 0; j < table.cols(); ++j) squares[j] = table.col(j).squaredNorm();
    for (Index k = 0; k < std::min(table.rows(), table.cols()); ++k) {
      const Index longest = std::max_element(squares.begin() + k, squares.end()) - squares.begin();
      const double length = std::sqrt(squares[longest]);
      if (length <= (k == 0 ? 0 : tolerance * std::abs(pivots[0]))) break;
      table.col(k).swap(table.col(longest));
      std::swap(order[k], order[longest]);

      const Index rest = table.rows() - k;
      const double head = std::abs(table(k, k));
      pivots.push_back(-length * (head == 0 ? T(1) : table(k, k) / head));
      table(k, k) -= pivots.back();
      table.col(k).tail(rest) *= 1 / std::sqrt(2 * length * (length + head));

      for (Index j = k + 1; j < table.cols(); ++j) {
        reflect(k, &table(0, j));
        squares[j] = table.col(j).tail(rest - 1).squaredNorm();
      }
    }
  }

  [[nodiscard]] Index rank() const { return std::ssize(pivots); }
  [[nodiscard]] T r(Index i, Index j) const { return i == j ? pivots[i] : table(i, j); }

  void reflect(Index k, T* column) const {
    const auto reflector = table.col(k).tail(table.rows() - k);
    Eigen::Map<Column<T>> x(column + k, table.rows() - k);
    x -= (2.0 * reflector.dot(x)) * reflector;
  }

  Table<T> table;
  std::vector<Index> order;
  std::vector<T> pivots;
};

template <class T>
class Orthogonal final : public Decomposition {
 public:
  Orthogonal(const DenseMatrix& matrix, RankRule rule) : row_order_(first_indices(matrix.rows)) {
    const Eigen::Map<const Table<T>> A(reinterpret_cast<const T*>(matrix.values.data()),
                                       matrix.rows, matrix.cols);
    std::vector<double> sizes(A.rows());
    for (Index j = 0; j < A.cols(); ++j) {
      for (Index i = 0; i < A.rows(); ++i) sizes[i] = std::max(sizes[i], std::abs(A(i, j)));
    }
    std::ranges::stable_sort(row_order_, [&](Index a, Index b) { return sizes[a] > sizes[b]; });
    if (sizes[row_order_[0]] > 0) scale_ = sizes[row_order_[0]];

    const auto sorted = [&](bool equalised) {
      Table<T> copy(A.rows(), A.cols());
      for (Index j = 0; j < A.cols(); ++j) {
        for (Index i = 0; i < A.rows(); ++i) {
          const double size = sizes[row_order_[i]];
          copy(i, j) = A(row_order_[i], j) / (equalised && size > 0 ? size : scale_);
        }
      }
      return copy;
    };
    left_ = {sorted(false), rule.tolerance};
    if (rule.ignores_weights && left_.rank() < std::min(A.rows(), A.cols())) {
      const Index rank = Reflections<T>(sorted(true), rule.tolerance).rank();
      if (rank > left_.rank()) left_ = {sorted(false), 0};
      left_.pivots.resize(std::min(rank, left_.rank()));
    }
    if (left_.rank() < A.cols()) right_ = {adjoint_of_r(), 0};
  }

  [[nodiscard]] std::vector<double> solve(const std::vector<double>& b) const override {
    std::vector<T> c(row_order_.size());
    for (Index i = 0; i < std::ssize(c); ++i) {
      c[i] = reinterpret_cast<const T*>(b.data())[row_order_[i]] / scale_;
    }
    for (Index k = 0; k < left_.rank(); ++k) left_.reflect(k, c.data());
    const Index n = left_.table.cols();
    const std::vector<T> y = left_.rank() == n ? only_solution(c) : shortest_solution(c);
    std::vector<double> x(n * sizeof(T) / sizeof(double));
    for (Index j = 0; j < n; ++j) reinterpret_cast<T*>(x.data())[left_.order[j]] = y[j];
    return x;
  }

 private:
  [[nodiscard]] Table<T> adjoint_of_r() const {
    Table<T> adjoint = Table<T>::Zero(left_.table.cols(), left_.rank());
    for (Index i = 0; i < adjoint.cols(); ++i) {
      for (Index j = i; j < adjoint.rows(); ++j) adjoint(j, i) = conj(left_.r(i, j));
    }
    return adjoint;
  }

  /// Of R y = c.
  [[nodiscard]] std::vector<T> only_solution(std::vector<T> c) const {
    for (Index j = left_.rank(); j-- > 0;) {
      c[j] /= left_.pivots[j];
      for (Index i = 0; i < j; ++i) c[i] -= left_.table(i, j) * c[j];
    }
    return c;
  }

  /// Of R y = c. With R' = Z T, that is Z times the solution of T' z = c.
  [[nodiscard]] std::vector<T> shortest_solution(const std::vector<T>& c) const {
    std::vector<T> y(left_.table.cols());
    for (Index j = 0; j < right_.rank(); ++j) {
      y[j] = c[right_.order[j]];
      for (Index i = 0; i < j; ++i) y[j] -= conj(right_.table(i, j)) * y[i];
      y[j] /= conj(right_.pivots[j]);
    }
    for (Index k = right_.rank(); k-- > 0;) right_.reflect(k, y.data());
    return y;
  }

  std::vector<Index> row_order_;
  double scale_ = 1;
  Reflections<T> left_;
  /// Of the adjoint of the R of `left_`, if that is wider than tall.
  Reflections<T> right_;
};

}  // namespace

std::unique_ptr<Decomposition> decompose(const DenseMatrix& matrix, RankRule rule) {
  if (matrix.complex) return std::make_unique<Orthogonal<std::complex<double>>>(matrix, rule);
  return std::make_unique<Orthogonal<double>>(matrix, rule);
}

}  // namespace lazysparse::detail::solvers::host
