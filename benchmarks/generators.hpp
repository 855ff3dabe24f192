// The matrices and vectors of the benchmarks. Weights are uniform in [0.5, 1].
#pragma once

#include <cstdint>
#include <vector>

#include "benchmarks/host_matrix.hpp"

namespace lazysparse::bench {

struct Grid {
  int side = 0;
  int dimensions = 2;
};

/// A row (-w, +w) for each edge, then a row with `anchor` for each node. The smaller the anchor,
/// the worse AᵀA is conditioned. The pattern does not depend on the seed.
HostMatrix gradient(Grid grid, double anchor, std::uint64_t seed = 0);

enum class Neighbours { along_axes, whole_cube };

/// Symmetric, with -w for each neighbour and their sum plus 1e-4 on the diagonal: the 5-point and
/// 7-point stencils along the axes, the 27-point one over the whole cube.
HostMatrix stencil(Grid grid, Neighbours neighbours);

/// `row_length` random columns in a window around the diagonal.
HostMatrix band(int rows, int cols, int row_length, int window);

/// Rows of 5 to 50,000 entries, 16 on average before duplicates go, that crowd the first columns.
HostMatrix power_law(int size);

/// Uniform in [-0.5, 0.5].
std::vector<double> random_vector(int size, std::uint64_t seed = 0);

/// A with a few rows of its first half left out, one more at each call for a matrix of its shape.
/// So no cache has met the pattern or even the shape, while the problem stays as hard as it was.
HostMatrix unseen_variant(const HostMatrix& A);

}  // namespace lazysparse::bench
