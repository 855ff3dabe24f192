#include <Eigen/SparseLU>
#include <new>
#include <numeric>

#include "runtime/solvers/host/eigen_matrix.hpp"

namespace lazysparse::detail::solvers::host {
namespace {

/// Eigen keeps the diagonal blocks of U inside the supernodes of L, whose unit diagonal is implied.
template <class T, class Solver>
Factors unpack(const Solver& solver, const Order& order) {
  const auto stored = solver.matrixU();
  using Supernodes = std::remove_cvref_t<decltype(stored.m_mapL)>;
  using Rest = std::remove_cvref_t<decltype(stored.m_mapU)>;
  const std::int64_t n = solver.rows();

  Factors factors;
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
    factors.rhs_order[solver.rowsPermutation().indices()[k]] = k;
    factors.solution_order[order[k]] = solver.colsPermutation().indices()[k];
  }
  return factors;
}

template <class T>
std::optional<Factors> lu_in(const Matrix& matrix, const Order& order) {
  Order rows(order.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Eigen::SparseLU<ByColumns<T>, KeepOrder> solver(permuted<T>(matrix, rows, order, false));
  // Eigen does not set info() on every path that runs out of memory.
  const std::string complaint = solver.lastErrorMessage();
  if (complaint.empty()) return unpack<T>(solver, order);
  if (complaint.find("SINGULAR") == std::string::npos) throw std::bad_alloc();
  return std::nullopt;
}

}  // namespace

std::optional<Factors> lu(const Matrix& matrix, const Order& order) {
  // A row is empty then, and Eigen would never finish sizing its workspace.
  if (matrix.offsets.back() < matrix.size()) return std::nullopt;
  return matrix.complex ? lu_in<std::complex<double>>(matrix, order) : lu_in<double>(matrix, order);
}

}  // namespace lazysparse::detail::solvers::host
