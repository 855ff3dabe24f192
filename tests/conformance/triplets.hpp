// Matrices too large for a Reference, and the model problems built from them.
#pragma once

#include <vector>

#include "tests/conformance/reference.hpp"

namespace lazysparse::test {

/// Duplicates add up.
struct Triplets {
  Index rows = 0;
  Index cols = 0;
  std::vector<Index> row_indices = {};
  std::vector<Index> columns = {};
  std::vector<Complex> entries = {};
};

void add_entry(Triplets& a, Index row, Index col, Complex value);
Triplets triplets_of(const Reference& a);

Triplets transpose(Triplets a);
Triplets adjoint(Triplets a);
Reference operator*(const Triplets& a, const Reference& x);
Triplets operator*(const Triplets& a, const Triplets& b);
Triplets operator+(Triplets a, const Triplets& b);
/// Sorted by row and column, with duplicates summed.
Triplets canonical(const Triplets& a);

/// A row (-1, phase) for each edge of a square grid, and a row shift * e_i for each node.
Triplets gradient(Index side, double shift, Complex phase = 1);
/// The 5-point stencil with zero values outside the grid: positive definite.
Triplets dirichlet_poisson(Index side);
/// The graph Laplacian of the grid: singular, with the constants as its null space.
Triplets neumann_poisson(Index side);

}  // namespace lazysparse::test
