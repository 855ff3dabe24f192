#include "tests/conformance/systems.hpp"

#include <sstream>

namespace lazysparse::test {
namespace {

template <class Choice>
std::string of_each_attempt(const SolveReport& report, Choice SolveAttempt::*field) {
  std::ostringstream text;
  for (const SolveAttempt& attempt : report.attempts) {
    text << (&attempt == report.attempts.data() ? "" : " ") << attempt.*field;
  }
  return text.str();
}

}  // namespace

Triplets diagonal_of(Index size, const std::function<Complex(Index)>& entry) {
  Triplets a{size, size};
  for (Index i = 0; i < size; ++i) add_entry(a, i, i, entry(i));
  return a;
}

Triplets plus_identity(const Triplets& a, double shift) {
  return a + diagonal_of(a.rows, [&](Index) { return shift; });
}

Triplets scaled(Triplets a, Complex factor) {
  for (Complex& entry : a.entries) entry *= factor;
  return a;
}

Triplets edges_of(Index side) {
  Triplets g = gradient(side, 0);
  Triplets edges{2 * side * (side - 1), g.cols};
  for (std::size_t k = 0; k < g.entries.size(); ++k) {
    if (g.entries[k] != 0.0) add_entry(edges, g.row_indices[k], g.columns[k], g.entries[k]);
  }
  return edges;
}

Triplets convection_diffusion(Index side, Complex flow) {
  Triplets a = dirichlet_poisson(side);
  for (Index node = 0; node < a.rows; ++node) {
    add_entry(a, node, node, std::abs(flow));
    if (node % side > 0) add_entry(a, node, node - 1, -flow);
  }
  return a;
}

double norm_of(const Reference& a) { return norm(a).at(0).real(); }

double relative_residual(const Triplets& a, const Reference& x, const Reference& b) {
  return norm_of(b - a * x) / norm_of(b);
}

std::vector<Vector<double>> ballast_up_to(Index bytes) {
  std::vector<Vector<double>> ballast;
  while (Context::current().statistics().bytes_in_use < bytes) {
    ballast.emplace_back(std::vector<double>(512, 1));
  }
  return ballast;
}

std::string methods_of(const SolveReport& report) {
  return of_each_attempt(report, &SolveAttempt::method);
}

std::string preconditioners_of(const SolveReport& report) {
  return of_each_attempt(report, &SolveAttempt::preconditioner);
}

}  // namespace lazysparse::test
