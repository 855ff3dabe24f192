#include "benchmarks/generators.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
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

int node_count(Grid grid) { return grid.side * grid.side * (grid.dimensions == 3 ? grid.side : 1); }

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

void add_row(HostMatrix& A, const std::vector<int>& columns, Random& random) {
  for (const int column : columns) A.add_entry(column, random.weight());
  A.end_row();
}

}  // namespace

HostMatrix gradient(Grid grid, double anchor, std::uint64_t seed) {
  HostMatrix A{.cols = node_count(grid)};
  Random random(seed);
  for (int axis = 0, stride = 1; axis < grid.dimensions; ++axis, stride *= grid.side) {
    for (int node = 0; node < A.cols; ++node) {
      if (node / stride % grid.side + 1 == grid.side) continue;
      const double weight = random.weight();
      A.add_entry(node, -weight);
      A.add_entry(node + stride, weight);
      A.end_row();
    }
  }
  for (int node = 0; node < A.cols; ++node) {
    A.add_entry(node, anchor);
    A.end_row();
  }
  return A;
}

HostMatrix stencil(Grid grid, Neighbours neighbours) {
  HostMatrix A{.cols = node_count(grid)};
  const auto steps = stencil_steps(grid, neighbours);
  const auto inside = [&](int coordinate) { return coordinate >= 0 && coordinate < grid.side; };
  for (int node = 0; node < A.cols; ++node) {
    const auto [x, y, z] = point_of(grid, node);
    std::size_t diagonal = 0;
    double weight_sum = 0;
    for (const auto& [dx, dy, dz] : steps) {
      if (!inside(x + dx) || !inside(y + dy) || !inside(z + dz)) continue;
      const int other = node + dx + grid.side * (dy + grid.side * dz);
      if (other == node) diagonal = A.values.size();
      const double weight = other == node ? 0 : symmetric_weight(node, other);
      A.add_entry(other, -weight);
      weight_sum += weight;
    }
    A.values[diagonal] = weight_sum + 1e-4;
    A.end_row();
  }
  return A;
}

HostMatrix band(int rows, int cols, int row_length, int window) {
  HostMatrix A{.cols = cols};
  Random random(0);
  std::vector<int> columns;
  for (int row = 0; row < rows; ++row) {
    const auto diagonal = static_cast<int>(std::int64_t{row} * cols / rows);
    const int first = std::clamp(diagonal - window / 2, 0, cols - window);
    columns.clear();
    while (std::ssize(columns) < row_length) {
      columns.push_back(first + static_cast<int>(window * random.uniform()));
      if (std::ssize(columns) == row_length) sort_and_drop_duplicates(columns);
    }
    add_row(A, columns, random);
  }
  return A;
}

HostMatrix power_law(int size) {
  HostMatrix A{.cols = size};
  Random random(0);
  std::vector<int> columns;
  for (int row = 0; row < size; ++row) {
    const double length = 16.0 / 3 * std::pow(1 - random.uniform(), -2.0 / 3);
    columns.resize(static_cast<std::size_t>(std::min(length, 50'000.0)));
    for (int& column : columns) {
      const double u = random.uniform();
      column = static_cast<int>(size * u * u * u);
    }
    sort_and_drop_duplicates(columns);
    add_row(A, columns, random);
  }
  return A;
}

std::vector<double> random_vector(int size, std::uint64_t seed) {
  Random random(~seed);  // not the numbers that a matrix with this seed has
  std::vector<double> entries(size);
  for (double& entry : entries) entry = random.uniform() - 0.5;
  return entries;
}

HostMatrix unseen_variant(const HostMatrix& A) {
  static std::map<std::pair<int, int>, int> variants_by_shape;
  const int dropped = ++variants_by_shape[{A.rows(), A.cols}];
  const int spacing = std::max(1, A.rows() / 2 / dropped);

  HostMatrix variant{.cols = A.cols};
  for (int row = 0; row < A.rows(); ++row) {
    if (row < dropped * spacing && row % spacing == spacing / 2) continue;
    for (int k = A.offsets[row]; k < A.offsets[row + 1]; ++k) {
      variant.add_entry(A.columns[k], A.values[k]);
    }
    variant.end_row();
  }
  return variant;
}

}  // namespace lazysparse::bench
