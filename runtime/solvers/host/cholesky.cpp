#include <Eigen/SparseCholesky>

#include "runtime/solvers/host/eigen_matrix.hpp"

namespace lazysparse::detail::solvers::host {
namespace {

template <class T>
std::optional<Factors> cholesky_in(const Matrix& matrix, const Order& order) {
  const Eigen::SimplicialLLT<ByColumns<T>, Eigen::Upper, Eigen::NaturalOrdering<Eigen::Index>> llt(
      permuted<T>(matrix, order, order, true));
  if (llt.info() != Eigen::Success) return std::nullopt;

  const ByColumns<T>& L = llt.matrixL().nestedExpression();
  const auto triangle = [&](bool adjoint) {
    return distribute<T>(L.rows(), [&](const auto& visit) {
      for (std::int64_t j = 0; j < L.cols(); ++j) {
        for (typename ByColumns<T>::InnerIterator entry(L, j); entry; ++entry) {
          if (adjoint) {
            visit(j, entry.row(), Eigen::numext::conj(entry.value()));
          } else {
            visit(entry.row(), j, entry.value());
          }
        }
      }
    });
  };
  return Factors{triangle(false), triangle(true), order, inverse_of(order)};
}

}  // namespace

std::optional<Factors> cholesky(const Matrix& matrix, const Order& order) {
  return matrix.complex ? cholesky_in<std::complex<double>>(matrix, order)
                        : cholesky_in<double>(matrix, order);
}

}  // namespace lazysparse::detail::solvers::host
