#include "benchmarks/suites/products.hpp"

#include <lazysparse/lazysparse.hpp>

#include "benchmarks/suites/suites.hpp"
#include "benchmarks/suites/upload.hpp"

namespace lazysparse::bench {
namespace {

template <class T, class Columns>
void multiply_by(benchmark::State& state, const Product<T>& product, const Columns& x) {
  const Sparse<T> A = upload(product.A, product.values());
  Columns y;
  // The expression is built afresh, since one that has run keeps its result.
  const auto multiply_once = [&] { y = product.form.transposed ? transpose(A) * x : A * x; };
  product.measure(library_measure(state), multiply_once, [&] { return y.to_host(); });
}

template <class T>
void library_product(benchmark::State& state, const Product<T>& product) {
  if (product.form.columns == 1) return multiply_by(state, product, Vector<T>(product.x));
  multiply_by(state, product,
              Dense<T>::from_columns(product.x_rows, product.form.columns, product.x));
}

void add_product_rows(const std::vector<Matrix>& files) {
  constexpr auto extra = Origin::extra;
  const Matrix small = stencil_matrix({100, 2}, Neighbours::along_axes);
  const Matrix seven_point = stencil_matrix({160, 3}, Neighbours::along_axes);
  const Matrix full_cube = stencil_matrix({100, 3}, Neighbours::whole_cube);
  const Matrix banded{"band_16", [] { return band(2'000'000, 2'000'000, 16, 4000); }};
  const Matrix skewed{"power_law", [] { return power_law(2'000'000); }};
  const Matrix natural{"mesh", [] { return mesh(70); }, extra};
  const Matrix scattered{"mesh_shuffled", [] { return shuffled(mesh(70)); }, extra};
  const Matrix blocks{"mesh_3x3_blocks", [] { return with_blocks(mesh(40), 3); }, extra};
  const Matrix short_rows{"rows_of_2", [] { return band(6'000'000, 6'000'000, 2, 4000); }, extra};
  const Matrix long_rows{"rows_of_5000", [] { return band(3000, 1'000'000, 5000, 1'000'000); },
                         extra};

  add_rows("spmv",
           {small, seven_point, full_cube, banded, skewed, natural, scattered, blocks, short_rows,
            long_rows, stencil_matrix({345, 3}, Neighbours::along_axes, Origin::tenfold)});
  // The patterns of the meshes are their own transposes.
  add_rows("spmv_transposed",
           {small, seven_point, full_cube, banded, skewed, short_rows, long_rows});
  for (const char* table : {"spmv", "spmv_transposed"}) add_rows(table, files);
  for (const char* table : {"spmv_float", "spmv_complex"}) {
    add_rows(table, {small, full_cube, skewed, natural});
  }
  // Smaller, since 64 columns outweigh the matrix.
  for (const char* table : {"spmm_8", "spmm_64", "spmm_float", "spmm_complex"}) {
    add_rows(table, {small,
                     stencil_matrix({48, 3}, Neighbours::whole_cube),
                     {"power_law_200k", [] { return power_law(200'000); }, extra},
                     mesh_matrix()});
  }
  for (const char* table : {"spmm_8", "spmm_64"}) {
    add_rows(table, {shuffled_mesh_matrix(), block_mesh_matrix()});
  }
}

}  // namespace

void add_product_tables(const std::vector<Matrix>& files) {
  add_product_rows(files);
  for_each_product_table(
      [](benchmark::State& state, const auto& product) { library_product(state, product); },
      [](const char* table, ProductForm, const Body& body) { add_library(table, body); });
}

}  // namespace lazysparse::bench
