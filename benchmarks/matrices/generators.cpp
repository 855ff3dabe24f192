#include "benchmarks/matrices/generators.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <utility>

namespace lazysparse::bench {
namespace {

/// SplitMix64: fast, the same with every standard library, and cheap to seed for one draw.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// In [0, 1).
  double uniform() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
  }
  double weight() { return 0.5 + 0.5 * uniform(); }

 private:
  std::uint64_t state_;
};

using Point = std::array<int, 3>;

Point point_of(Grid grid, int node) {
  return {node % grid.side, node / grid.side % grid.side, node / grid.side / grid.side};
}

/// In the order of the nodes that they lead to, the node itself included.
std::vector<Point> stencil_steps(Grid grid, Neighbours neighbours) {
  std::vector<Point> steps;
  const int depth = grid.dimensions == 3 ? 1 : 0;
  for (int z = -depth; z <= depth; ++z) {
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        const bool along_an_axis = std::abs(x) + std::abs(y) + std::abs(z) <= 1;
        if (along_an_axis || neighbours == Neighbours::whole_cube) steps.push_back({x, y, z});
      }
    }
  }
  return steps;
}

double symmetric_weight(std::uint64_t a, std::uint64_t b) {
  return Random(std::min(a, b) << 32 | std::max(a, b)).weight();
}

void sort_and_drop_duplicates(std::vector<int>& columns) {
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
}

void add_weights(HostMatrix& A, const std::vector<int>& columns, Random& random) {
  for (const int column : columns) A.add_entry(column, random.weight());
}

/// Calls fill_row(row, part, scratch), which adds that row's entries to `part`, on all threads.
template <class FillRow>
HostMatrix from_rows(int rows, int cols, FillRow fill_row) {
  constexpr int part_count = 256;
  const auto first_row = [&](std::int64_t k) { return static_cast<int>(k * rows / part_count); };
  std::vector<HostMatrix> parts(part_count);
#pragma omp parallel for schedule(dynamic)
  for (int k = 0; k < part_count; ++k) {
    HostMatrix part;
    std::vector<int> scratch;
    for (int row = first_row(k); row < first_row(k + 1); ++row) {
      scratch.clear();
      fill_row(row, part, scratch);
      part.end_row();
    }
    parts[k] = std::move(part);
  }

  std::size_t entries = 0;
  for (const HostMatrix& part : parts) entries += part.entries();
  HostMatrix A{.cols = cols};
  A.columns.reserve(entries);
  A.values.reserve(entries);
  for (HostMatrix& part : parts) {
    A.add_rows(part, 0, part.rows());
    part = {};
  }
  return A;
}

/// list_neighbours(node, list) gives a node's neighbours in order, the node itself included.
template <class ListNeighbours>
HostMatrix laplacian(int nodes, ListNeighbours list_neighbours) {
  return from_rows(nodes, nodes, [&](int node, HostMatrix& A, std::vector<int>& neighbours) {
    list_neighbours(node, neighbours);
    std::size_t diagonal = 0;
    double weight_sum = 0;
    for (const int other : neighbours) {
      if (other == node) diagonal = A.values.size();
      const double weight = other == node ? 0 : symmetric_weight(node, other);
      A.add_entry(other, -weight);
      weight_sum += weight;
    }
    A.values[diagonal] = weight_sum + 1e-4;
  });
}

template <class Visit>
void for_each_neighbour(Grid grid, const std::vector<Point>& steps, int node, Visit visit) {
  const auto inside = [&](int coordinate) { return coordinate >= 0 && coordinate < grid.side; };
  const auto [x, y, z] = point_of(grid, node);
  for (const auto& [dx, dy, dz] : steps) {
    if (inside(x + dx) && inside(y + dy) && inside(z + dz)) {
      visit(node + dx + grid.side * (dy + grid.side * dz));
    }
  }
}

}  // namespace

HostMatrix gradient(Grid grid, double anchor) {
  HostMatrix A{.cols = grid.nodes()};
  for (int axis = 0, stride = 1; axis < grid.dimensions; ++axis, stride *= grid.side) {
    for (int node = 0; node < A.cols; ++node) {
      if (node / stride % grid.side + 1 == grid.side) continue;
      A.add_entry(node, -1);
      A.add_entry(node + stride, 1);
      A.end_row();
    }
  }
  return anchored(std::move(A), anchor);
}

void redraw_edges(HostMatrix& A, std::uint64_t seed) {
  Random random(seed);
  for (int edge = 0; edge < A.rows() - A.cols; ++edge) {
    const double weight = random.weight();
    const std::span row(A.values.begin() + A.offsets[edge], A.values.begin() + A.offsets[edge + 1]);
    double largest = 0;
    for (const double value : row) largest = std::max(largest, std::abs(value));
    if (largest == 0) continue;
    for (double& value : row) value = value / largest * weight;
  }
}

HostMatrix anchored(HostMatrix edges, double anchor) {
  for (int column = 0; column < edges.cols; ++column) {
    edges.add_entry(column, anchor);
    edges.end_row();
  }
  redraw_edges(edges, 0);
  return edges;
}

HostMatrix stencil(Grid grid, Neighbours neighbours) {
  const auto steps = stencil_steps(grid, neighbours);
  return laplacian(grid.nodes(), [&](int node, std::vector<int>& list) {
    for_each_neighbour(grid, steps, node, [&](int other) { list.push_back(other); });
  });
}

HostMatrix mesh(int cells_per_side) {
  constexpr int per_cell = 3;
  const Grid cells{cells_per_side, 3};
  const int nodes = per_cell * cells.nodes();
  std::vector<std::array<double, 3>> places(nodes);
  Random random(0);
  for (int node = 0; node < nodes; ++node) {
    const auto [x, y, z] = point_of(cells, node / per_cell);
    places[node] = {x + random.uniform(), y + random.uniform(), z + random.uniform()};
  }
  const auto are_close = [&](int a, int b) {
    const auto squared = [&](int axis) { return std::pow(places[a][axis] - places[b][axis], 2); };
    return squared(0) + squared(1) + squared(2) < 1;
  };
  const auto steps = stencil_steps(cells, Neighbours::whole_cube);
  return laplacian(nodes, [&](int node, std::vector<int>& list) {
    for_each_neighbour(cells, steps, node / per_cell, [&](int cell) {
      for (int other = cell * per_cell; other < (cell + 1) * per_cell; ++other) {
        if (are_close(node, other)) list.push_back(other);
      }
    });
  });
}

HostMatrix shuffled(const HostMatrix& A) {
  std::vector<int> old_of(A.cols);
  std::vector<int> new_of(A.cols);
  std::iota(old_of.begin(), old_of.end(), 0);
  Random random(0);
  for (int k = A.cols - 1; k >= 0; --k) {
    std::swap(old_of[k], old_of[static_cast<int>((k + 1) * random.uniform())]);
    new_of[old_of[k]] = k;
  }
  return from_rows(A.cols, A.cols, [&](int row, HostMatrix& part, std::vector<int>& positions) {
    const auto column_at = [&](int k) { return new_of[A.columns[k]]; };
    for (int k = A.offsets[old_of[row]]; k < A.offsets[old_of[row] + 1]; ++k)
      positions.push_back(k);
    std::ranges::sort(positions, {}, column_at);
    for (const int k : positions) part.add_entry(column_at(k), A.values[k]);
  });
}

HostMatrix with_blocks(const HostMatrix& A, int block_size) {
  const auto fill_row = [&](int row, HostMatrix& part, std::vector<int>& columns) {
    for (int k = A.offsets[row / block_size]; k < A.offsets[row / block_size + 1]; ++k) {
      for (int j = 0; j < block_size; ++j) columns.push_back(A.columns[k] * block_size + j);
    }
    Random random(row);
    add_weights(part, columns, random);
  };
  return from_rows(A.rows() * block_size, A.cols * block_size, fill_row);
}

HostMatrix band(int rows, int cols, int row_length, int window) {
  return from_rows(rows, cols, [&](int row, HostMatrix& part, std::vector<int>& columns) {
    Random random(row);
    const auto diagonal = static_cast<int>(std::int64_t{row} * cols / rows);
    const int first = std::clamp(diagonal - window / 2, 0, cols - window);
    while (std::ssize(columns) < row_length) {
      columns.push_back(first + static_cast<int>(window * random.uniform()));
      if (std::ssize(columns) == row_length) sort_and_drop_duplicates(columns);
    }
    add_weights(part, columns, random);
  });
}

HostMatrix power_law(int size) {
  return from_rows(size, size, [&](int row, HostMatrix& part, std::vector<int>& columns) {
    Random random(row);
    const double length = 16.0 / 3 * std::pow(1 - random.uniform(), -2.0 / 3);
    columns.resize(static_cast<std::size_t>(std::min(length, 50'000.0)));
    for (int& column : columns) {
      const double u = random.uniform();
      column = static_cast<int>(size * u * u * u);
    }
    sort_and_drop_duplicates(columns);
    add_weights(part, columns, random);
  });
}

std::vector<double> random_vector(int size, std::uint64_t seed) {
  Random random(~seed);  // not the numbers that a matrix with this seed has
  std::vector<double> entries(size);
  for (double& entry : entries) entry = random.uniform() - 0.5;
  return entries;
}

void make_unseen_variant(const HostMatrix& A, HostMatrix& variant) {
  static std::map<std::pair<int, int>, int> variants_by_shape;
  const int dropped = std::min(++variants_by_shape[{A.rows(), A.cols}], A.rows() / 2);
  const int spacing = A.rows() / 2 / std::max(1, dropped);

  variant.cols = A.cols;
  variant.offsets.resize(1);
  variant.columns.clear();
  variant.values.clear();
  int first = 0;
  for (int k = 0; k < dropped; ++k) {
    const int left_out = k * spacing + spacing / 2;
    variant.add_rows(A, first, left_out);
    first = left_out + 1;
  }
  variant.add_rows(A, first, A.rows());
}

}  // namespace lazysparse::bench
