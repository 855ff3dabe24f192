#include "benchmarks/matrices/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <filesystem>
#include <fstream>
#include <lazysparse/matrix_market.hpp>
#include <stdexcept>

namespace lazysparse::bench {
namespace {

constexpr double easy_anchor = 0.1;

std::string size_name(Grid grid) {
  return grid.dimensions == 3 ? fmt::format("{0}x{0}x{0}", grid.side)
                              : fmt::format("{0}x{0}", grid.side);
}

HostMatrix read_file(const std::filesystem::path& path) {
  const auto matrix = read_sparse<std::complex<double>>(path, {.context = Context::cpu()});
  const auto csr = matrix.to_csr();
  HostMatrix A{.cols = static_cast<int>(matrix.cols())};
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    for (auto k = csr.offsets[row]; k < csr.offsets[row + 1]; ++k) {
      const auto value = csr.values[k];
      A.add_entry(static_cast<int>(csr.columns[k]),
                  value.imag() == 0 ? value.real() : std::abs(value));
    }
    A.end_row();
  }
  return A;
}

}  // namespace

Matrix gradient_matrix(Grid grid, bool is_hard, Origin origin) {
  return {fmt::format("gradient_{}_{}", size_name(grid), is_hard ? "hard" : "easy"),
          [=] { return gradient(grid, is_hard ? 0.001 : easy_anchor); }, origin, grid, is_hard};
}

Matrix stencil_matrix(Grid grid, Neighbours neighbours, Origin origin) {
  const int points = neighbours == Neighbours::along_axes ? 2 * grid.dimensions + 1
                                                          : Grid{3, grid.dimensions}.nodes();
  return {fmt::format("{}pt_{}", points, size_name(grid)),
          [=] { return stencil(grid, neighbours); }, origin, grid};
}

Matrix mesh_matrix() {
  return {"mesh_200k", [] { return mesh(40); }, Origin::extra};
}

Matrix shuffled_mesh_matrix() {
  return {"mesh_200k_shuffled", [] { return shuffled(mesh(40)); }, Origin::extra};
}

Matrix block_mesh_matrix() {
  return {"mesh_70k_3x3_blocks", [] { return with_blocks(mesh(20), 3); }, Origin::extra};
}

std::vector<Matrix> matrix_files(const std::string& folder) {
  std::vector<Matrix> matrices;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(".mtx") && !name.ends_with(".mtx.gz")) continue;
    matrices.push_back({name, [path = entry.path()] { return read_file(path); }, Origin::extra});
  }
  if (matrices.empty()) throw std::runtime_error(folder + " has no .mtx or .mtx.gz file");
  std::ranges::sort(matrices, {}, &Matrix::name);
  return matrices;
}

Matrix anchored_matrix(const Matrix& file) {
  return {file.name + "_anchored", [read = file.generate] { return anchored(read(), easy_anchor); },
          Origin::extra};
}

void export_matrix(const HostMatrix& A, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  const auto write = [&](const auto& items) {
    file.write(reinterpret_cast<const char*>(items.data()),
               static_cast<std::streamsize>(std::span(items).size_bytes()));
  };
  write(std::vector{A.rows(), A.cols});
  write(A.offsets);
  write(A.columns);
  write(A.values);
  write(random_vector(std::max(A.rows(), A.cols)));
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace lazysparse::bench
