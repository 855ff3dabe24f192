#include "benchmarks/eigen_peers.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCholesky>
#include <Eigen/SparseCore>
#include <iterator>

#include "benchmarks/generators.hpp"
#include "benchmarks/harness.hpp"

namespace lazysparse::bench {
namespace {

// Eigen runs a sparse product on several threads only if the matrix is stored by rows.
using RowMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

RowMatrix to_eigen(const HostMatrix& A) {
  return Eigen::Map<const RowMatrix>(A.rows(), A.cols, std::ssize(A.values), A.offsets.data(),
                                     A.columns.data(), A.values.data());
}

Eigen::VectorXd to_eigen(const std::vector<double>& x) {
  return Eigen::VectorXd::Map(x.data(), std::ssize(x));
}

std::span<const double> entries(const Eigen::VectorXd& x) {
  return {x.data(), static_cast<std::size_t>(x.size())};
}

RowMatrix gram(const RowMatrix& A) { return A.transpose() * A; }

template <class Solve>
void measure_solver(benchmark::State& state, const HostMatrix& host, Solve solve) {
  const RowMatrix A = to_eigen(host);
  const Eigen::VectorXd b = to_eigen(random_vector(host.cols));
  Eigen::VectorXd x;
  const auto check = [&] {
    // Eigen stops on an updated residual, which drifts from the true one.
    require_close("AᵀAx", multiply_gram(host, entries(x)), entries(b), 1e-9);
  };
  // Eigen keeps nothing between runs, and one run can take a minute.
  measure(state, {.run = [&] { x = solve(gram(A), b); }, .check = check, .warm_ups = 0});
}

}  // namespace

void eigen_cg(benchmark::State& state, const HostMatrix& A) {
  measure_solver(state, A, [&](const RowMatrix& matrix, const Eigen::VectorXd& b) {
    Eigen::ConjugateGradient<RowMatrix, Eigen::Lower | Eigen::Upper> solver(matrix);
    solver.setTolerance(1e-10);
    Eigen::VectorXd x = solver.solve(b);
    state.SetLabel(std::to_string(solver.iterations()) + " iterations");
    return x;
  });
}

void eigen_ldlt(benchmark::State& state, const HostMatrix& A) {
  measure_solver(state, A, [](const RowMatrix& matrix, const Eigen::VectorXd& b) {
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix);
    return Eigen::VectorXd(solver.solve(b));
  });
}

void eigen_matrix_vector(benchmark::State& state, const HostMatrix& A) {
  const RowMatrix matrix = to_eigen(A);
  const Eigen::VectorXd x = to_eigen(random_vector(A.cols));
  Eigen::VectorXd y(A.rows());
  measure(state,
          {.run = [&] { y.noalias() = matrix * x; },
           .check = [&] { require_close("Ax", entries(y), multiply(A, entries(x)), 1e-12); }});
}

void eigen_gram(benchmark::State& state, const HostMatrix& A) {
  const RowMatrix matrix = to_eigen(A);
  const Eigen::VectorXd probe = to_eigen(random_vector(A.cols));
  RowMatrix product;
  const auto check = [&] {
    require_close("AᵀA", entries(product * probe), multiply_gram(A, entries(probe)), 1e-12);
  };
  measure(state, {.run = [&] { product = gram(matrix); }, .check = check, .warm_ups = 1});
}

}  // namespace lazysparse::bench
