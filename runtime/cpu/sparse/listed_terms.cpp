// The values of a product from a list of its terms, with the same bits as from a search.
#include <algorithm>
#include <numeric>

#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/row_chunks.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {

OpaquePtr HostSparseKernels::list_terms(const Pattern& product, const FactorPattern& left,
                                        const FactorPattern& right) {
  auto list = std::make_shared<TermList>(*pool_, product);
  const RowChunks chunks(any_csr(product), 8);
  const auto pass = [&] {
    const TermLister lister = list->lister(product, left, right);
    for_each_chunk(team_, chunks, [&](Range rows, int /*thread*/) {
      for (std::int64_t row = rows.begin; row < rows.end; ++row)
        lister.visit_row(static_cast<int>(row), 0, 1, [] {});
    });
  };
  int* const offsets = list->offsets.data<int>();
  int* const end = std::fill_n(offsets, product.entries + 2, 0);
  pass();
  std::exclusive_scan(offsets, end, offsets, 0);
  list->make_room(*pool_, end[-1]);
  pass();
  return list;
}

void HostSparseKernels::sum_terms(ArrayRef values, const Opaque& terms, ArrayRef left,
                                  ArrayRef right) {
  const auto& list = static_cast<const TermList&>(terms);
  const int* const offsets = list.offsets.data<int>();
  const TermPlaces* const places = list.terms.data<TermPlaces>();
  with_field(values.element, [&]<class T>(T) {
    T* const sums = items_of<T>(values);
    const T* const first = items_of<T>(left);
    const T* const second = items_of<T>(right);
    team_.cover(values.size, 2 * list.count, [=](Range entries) {
      for (std::int64_t entry = entries.begin; entry < entries.end; ++entry) {
        // Every entry has a term, and most have few.
        int k = offsets[entry];
        T sum{};
        do {
          sum = add_product(sum, first[places[k].left], second[places[k].right]);
        } while (++k < offsets[entry + 1]);
        sums[entry] = sum;
      }
    });
  });
}

}  // namespace lazysparse::detail::cpu
