#include "runtime/cpu/sparse/counting_sort.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {

MappedPattern HostSparseKernels::transpose(const Pattern& pattern) {
  MappedPattern result{
      std::make_shared<Pattern>(*pool_, pattern.cols, pattern.rows, pattern.entries),
      std::make_shared<Pattern>(*pool_, 1, pattern.entries, pattern.entries)};
  const AnyCsr from = any_csr(pattern);
  const AnyCsr to = any_csr(*result.pattern);
  const AnyCsr sources = any_csr(*result.sources);
  sources.offsets.set(0, 0);
  sources.offsets.set(1, pattern.entries);

  const ArrayRef columns{pattern.columns.data(), pattern.entries, pattern.index};
  CountingSort(team_, *pool_, columns, pattern.cols, to.offsets).place([&](Range entries) {
    return [=, row = from.row_of(entries.begin)](std::int64_t entry, std::int64_t place) mutable {
      while (from.offsets[row + 1] <= entry) ++row;
      to.columns.set(place, row);
      sources.columns.set(place, entry);
    };
  });
  return result;
}

}  // namespace lazysparse::detail::cpu
