// The matrices by name. None is generated until a benchmark needs it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benchmarks/matrices/generators.hpp"

namespace lazysparse::bench {

enum class Origin {
  /// It has a target of its own, so peers in other languages run on it too.
  standard,
  extra,
  /// Ten times a standard one, to show growth. It is slow, and has no peers.
  tenfold,
};

struct Matrix {
  std::string name;
  std::function<HostMatrix()> generate;
  Origin origin = Origin::standard;
  /// Of a gradient or a stencil.
  Grid grid = {};
  bool is_hard = false;
};

Matrix gradient_matrix(Grid grid, bool is_hard, Origin origin = Origin::standard);
Matrix stencil_matrix(Grid grid, Neighbours neighbours, Origin origin = Origin::standard);
/// Unstructured, and small enough for work that costs many times a product with a vector.
Matrix mesh_matrix();
Matrix shuffled_mesh_matrix();
Matrix block_mesh_matrix();

/// The .mtx and .mtx.gz files of a folder. Complex entries are replaced by their magnitudes.
std::vector<Matrix> matrix_files(const std::string& folder);

/// With the anchors of an easy gradient below it, which make AᵀA definite.
Matrix anchored_matrix(const Matrix& file);

/// For peers in other languages, in the byte order of this machine: rows, columns, offsets and
/// column indices as 32-bit integers, then the values and a random vector as doubles.
void export_matrix(const HostMatrix& A, const std::string& path);

}  // namespace lazysparse::bench
