#include <new>

#include "runtime/solvers/host/eigen_matrix.hpp"
#include "runtime/solvers/host/lu_storage.hpp"

namespace lazysparse::detail::solvers::host {
namespace {

/// Eigen keeps the diagonal blocks of U inside the supernodes of L, whose unit diagonal is implied.
template <class T, class Solver>
Triangles unpack(const Solver& solver, const Order& rows, const Order& cols) {
  const auto stored = solver.matrixU();
  using Supernodes = std::remove_cvref_t<decltype(stored.m_mapL)>;
  using Rest = std::remove_cvref_t<decltype(stored.m_mapU)>;
  const std::int64_t n = solver.rows();

  Triangles factors;
  factors.lower = distribute<T>(n, [&](const auto& visit) {
    for (std::int64_t j = 0; j < n; ++j) {
      visit(j, j, T(1));
      for (typename Supernodes::InnerIterator entry(stored.m_mapL, j); entry; ++entry) {
        if (entry.row() > j) visit(entry.row(), j, entry.value());
      }
    }
  });
  factors.upper = distribute<T>(n, [&](const auto& visit) {
    for (std::int64_t j = 0; j < n; ++j) {
      for (typename Supernodes::InnerIterator entry(stored.m_mapL, j); entry; ++entry) {
        if (entry.row() <= j) visit(entry.row(), j, entry.value());
      }
      for (typename Rest::InnerIterator entry(stored.m_mapU, j); entry; ++entry) {
        visit(entry.row(), j, entry.value());
      }
    }
  });

  factors.rhs_order.resize(n);
  factors.solution_order.resize(n);
  for (std::int64_t k = 0; k < n; ++k) {
    factors.rhs_order[solver.rowsPermutation().indices()[k]] = rows[k];
    factors.solution_order[cols[k]] = solver.colsPermutation().indices()[k];
  }
  return factors;
}

template <class T>
class LuFactors final : public Factors {
 public:
  LuFactors(const Matrix& matrix, const Ordering& ordering)
      : rows_(ordering.symmetric ? ordering.order : natural_order(matrix.size())),
        cols_(ordering.order) {
    solver_.isSymmetric(ordering.symmetric);
    if (ordering.symmetric) solver_.setPivotThreshold(diagonal_pivot_threshold);
    solver_.compute(permuted<T>(matrix, rows_, cols_, false));
  }

  // Eigen does not set info() on every path that runs out of memory.
  [[nodiscard]] bool succeeded() const {
    const std::string complaint = solver_.lastErrorMessage();
    if (complaint.empty()) return true;
    if (complaint.find("SINGULAR") == std::string::npos) throw std::bad_alloc();
    return false;
  }

  void solve(void* x, const void* b, std::int64_t columns, int threads) const override {
    solve_permuted<T>(solver_, rows_, cols_, x, b, columns, threads);
  }
  [[nodiscard]] Triangles triangles() const override { return unpack<T>(solver_, rows_, cols_); }
  /// It keeps a copy of the matrix too, which the factors outnumber.
  [[nodiscard]] std::int64_t bytes() const override {
    return (solver_.nnzL() + solver_.nnzU() + 8 * std::ssize(rows_)) * std::int64_t{sizeof(T) + 6};
  }

 private:
  Order rows_;
  Order cols_;
  Eigen::SparseLU<ByColumns<T>, KeepOrder> solver_;
};

}  // namespace

std::unique_ptr<Symbolic> eigen_lu(const Ordering& ordering) {
  return std::make_unique<EigenSymbolic<LuFactors>>(ordering);
}

}  // namespace lazysparse::detail::solvers::host
