// Linear systems with known answers, and what tests ask about solves.
#pragma once

#include <string>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {

/// The side of a grid whose systems are too large for the direct shortcut.
inline constexpr Index large_side = 46;
/// The side of a grid whose systems are small, but not so small as to be made dense on a CPU.
inline constexpr Index small_side = 9;

template <class T>
inline constexpr double default_tolerance = std::is_same_v<Real<T>, float> ? 1e-5 : 1e-10;

/// Of size 1, and for a complex T not real.
template <class T>
inline constexpr Complex unit = is_complex<T> ? Complex(0, 1) : Complex(1);

/// Small whole numbers in no order, so that products with them are exact.
template <class T>
Reference whole_numbers(Index rows, Index cols = 1) {
  return Generator(7, is_complex<T>).dense(rows, cols);
}

Triplets diagonal_of(Index size, const std::function<Complex(Index)>& entry);
Triplets plus_identity(const Triplets& a, double shift);
Triplets scaled(Triplets a, Complex factor);
/// The edges of a grid, without the rows for its nodes.
Triplets edges_of(Index side);
/// Poisson's equation with a flow along one axis: not symmetric.
Triplets convection_diffusion(Index side, Complex flow);

double relative_residual(const Triplets& a, const Reference& x, const Reference& b);
double norm_of(const Reference& a);

/// The shortest of the vectors with the same gradient.
inline Reference without_mean(const Reference& x) {
  return x - sum(x) / static_cast<double>(x.rows());
}

/// Positive definite, and for a complex T not real.
template <class T>
Triplets twisted_poisson(Index side) {
  Triplets a = dirichlet_poisson(side);
  const Complex twist(0, is_complex<T> ? 1.0 / 64 : 0);
  for (Index node = 0; node < a.rows; ++node) {
    if (node % side == 0) continue;
    add_entry(a, node, node - 1, twist);
    add_entry(a, node - 1, node, -twist);
  }
  return a;
}

/// Solves for a load in the range of `a`, and checks the residual.
template <class T>
SolveReport checked_solve(const Triplets& a, const SolveOptions& options) {
  const Reference b = a * whole_numbers<T>(a.rows);
  const auto [x, report] = try_solve(to_sparse<T>(a), to_vector<T>(b), options);
  CHECK(report.converged);
  CHECK(relative_residual(a, fetch(x), b) <= default_tolerance<T>);
  return report;
}

/// Beside the same method with Jacobi.
template <class T>
void check_halves_iterations(const Triplets& a, const SolveOptions& options) {
  CAPTURE(options.method);
  CAPTURE(options.preconditioner);
  const SolveReport report = checked_solve<T>(a, options);
  CHECK(report.attempts.back().preconditioner == options.preconditioner);
  CHECK(2 * report.iterations <=
        checked_solve<T>(a, {options.method, Preconditioner::jacobi}).iterations);
}

/// Fills the current context until it has so many bytes in use.
std::vector<Vector<double>> ballast_up_to(Index bytes);

/// Such as "cg cholesky".
std::string methods_of(const SolveReport& report);
/// Such as "jacobi amg".
std::string preconditioners_of(const SolveReport& report);

}  // namespace lazysparse::test
