#include "tests/conformance/triplets.hpp"

#include <map>
#include <utility>

namespace lazysparse::test {
namespace {

std::vector<std::pair<Index, Index>> grid_edges(Index side) {
  std::vector<std::pair<Index, Index>> edges;
  for (Index node = 0; node < side * side; ++node) {
    if (node % side + 1 < side) edges.emplace_back(node, node + 1);
    if (node / side + 1 < side) edges.emplace_back(node, node + side);
  }
  return edges;
}

std::vector<std::vector<std::size_t>> positions_by_row(const Triplets& a) {
  std::vector<std::vector<std::size_t>> positions(a.rows);
  for (std::size_t k = 0; k < a.entries.size(); ++k) positions[a.row_indices[k]].push_back(k);
  return positions;
}

}  // namespace

void add_entry(Triplets& a, Index row, Index col, Complex value) {
  a.row_indices.push_back(row);
  a.columns.push_back(col);
  a.entries.push_back(value);
}

Triplets triplets_of(const Reference& a) {
  Triplets result{a.rows(), a.cols()};
  a.for_each([&](Index i, Index j, Complex value) { add_entry(result, i, j, value); });
  return result;
}

Triplets transpose(Triplets a) {
  std::swap(a.rows, a.cols);
  std::swap(a.row_indices, a.columns);
  return a;
}

Triplets adjoint(Triplets a) {
  for (Complex& value : a.entries) value = std::conj(value);
  return transpose(std::move(a));
}

Reference operator*(const Triplets& a, const Reference& x) {
  Reference y(Reference::Kind::dense, a.rows, x.cols());
  for (std::size_t k = 0; k < a.entries.size(); ++k) {
    const Index i = a.row_indices[k];
    for (Index j = 0; j < x.cols(); ++j) {
      y.set(i, j, y.at(i, j) + a.entries[k] * x.at(a.columns[k], j));
    }
  }
  return y;
}

Triplets operator*(const Triplets& a, const Triplets& b) {
  const auto in_row = positions_by_row(b);
  Triplets c{a.rows, b.cols};
  for (std::size_t k = 0; k < a.entries.size(); ++k) {
    for (const std::size_t l : in_row[a.columns[k]]) {
      add_entry(c, a.row_indices[k], b.columns[l], a.entries[k] * b.entries[l]);
    }
  }
  return c;
}

Triplets operator+(Triplets a, const Triplets& b) {
  for (std::size_t k = 0; k < b.entries.size(); ++k) {
    add_entry(a, b.row_indices[k], b.columns[k], b.entries[k]);
  }
  return a;
}

Triplets canonical(const Triplets& a) {
  const auto in_row = positions_by_row(a);
  Triplets result{a.rows, a.cols};
  for (Index i = 0; i < a.rows; ++i) {
    std::map<Index, Complex> row;
    for (const std::size_t k : in_row[i]) row[a.columns[k]] += a.entries[k];
    for (const auto& [j, value] : row) add_entry(result, i, j, value);
  }
  return result;
}

Triplets gradient(Index side, double shift, Complex phase) {
  Triplets a{0, side * side};
  for (const auto& [from, to] : grid_edges(side)) {
    add_entry(a, a.rows, from, -1);
    add_entry(a, a.rows++, to, phase);
  }
  for (Index node = 0; node < a.cols; ++node) add_entry(a, a.rows++, node, shift);
  return a;
}

Triplets dirichlet_poisson(Index side) {
  Triplets a{side * side, side * side};
  for (Index node = 0; node < a.rows; ++node) add_entry(a, node, node, 4);
  for (const auto& [from, to] : grid_edges(side)) {
    add_entry(a, from, to, -1);
    add_entry(a, to, from, -1);
  }
  return a;
}

Triplets neumann_poisson(Index side) {
  Triplets a{side * side, side * side};
  for (const auto& [from, to] : grid_edges(side)) {
    add_entry(a, from, from, 1);
    add_entry(a, to, to, 1);
    add_entry(a, from, to, -1);
    add_entry(a, to, from, -1);
  }
  return a;
}

}  // namespace lazysparse::test
