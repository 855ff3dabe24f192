#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/row_chunks.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

template <class T>
void sample_rows(T* values, AnyCsr csr, const T* left, const T* right, std::int64_t inner,
                 Range rows) {
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const Range entries = csr.entries_of(row);
    for (std::int64_t entry = entries.begin; entry < entries.end; ++entry) {
      const T* column = right + csr.columns[entry] * inner;
      T sum{};
      for (std::int64_t k = 0; k < inner; ++k) {
        sum = add_product(sum, left[row + k * csr.rows], column[k]);
      }
      values[entry] = sum;
    }
  }
}

}  // namespace

void HostSparseKernels::sample_product(SparseRef product, ArrayRef left, ArrayRef right,
                                       std::int64_t inner) {
  const AnyCsr csr = any_csr(product.pattern);
  with_field(product.values.element, [&]<class T>(T) {
    for_each_chunk(team_, RowChunks(csr, inner + 1), [&](Range rows, int) {
      sample_rows(items_of<T>(product.values), csr, items_of<T>(left), items_of<T>(right), inner,
                  rows);
    });
  });
}

}  // namespace lazysparse::detail::cpu
