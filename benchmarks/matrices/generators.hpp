// The matrices and vectors of the benchmarks. Weights are uniform in [0.5, 1].
#pragma once

#include <cstdint>
#include <vector>

#include "benchmarks/matrices/host_matrix.hpp"

namespace lazysparse::bench {

struct Grid {
  int side = 0;
  int dimensions = 2;

  [[nodiscard]] int nodes() const { return side * side * (dimensions == 3 ? side : 1); }
};

/// A row (-w, +w) for each edge, then a row with `anchor` for each node. The smaller the anchor,
/// the worse AᵀA is conditioned.
HostMatrix gradient(Grid grid, double anchor);

/// Any matrix in the place of a gradient's edges. A row's weight is its largest magnitude.
HostMatrix anchored(HostMatrix edges, double anchor);

/// Gives the edges of a gradient other weights.
void redraw_edges(HostMatrix& A, std::uint64_t seed);

enum class Neighbours { along_axes, whole_cube };

/// Symmetric, with -w for each neighbour and their sum plus 1e-4 on the diagonal: the 5-point and
/// 7-point stencils along the axes, the 27-point one over the whole cube.
HostMatrix stencil(Grid grid, Neighbours neighbours);

/// Like a stencil, on an unstructured mesh: three random points in each cell of a cube, joined
/// where they are less than a cell apart. Nodes are numbered cell by cell, and have 12 neighbours
/// on average.
HostMatrix mesh(int cells_per_side);

/// A square matrix with its rows and columns in one random order.
HostMatrix shuffled(const HostMatrix& A);

/// A full block of random weights in place of each entry.
HostMatrix with_blocks(const HostMatrix& A, int block_size);

/// `row_length` random columns in a window around the diagonal.
HostMatrix band(int rows, int cols, int row_length, int window);

/// Rows of 5 to 50,000 entries, 16 on average before duplicates go, that crowd the first columns.
HostMatrix power_law(int size);

/// Uniform in [-0.5, 0.5].
std::vector<double> random_vector(int size, std::uint64_t seed = 0);

/// A with a few rows of its first half left out, one more at each call for a matrix of its shape.
/// So no cache has met the pattern or even the shape, while the problem stays as hard as it was.
/// It is written over `variant`, since fresh memory costs more than the copy.
void make_unseen_variant(const HostMatrix& A, HostMatrix& variant);

}  // namespace lazysparse::bench
