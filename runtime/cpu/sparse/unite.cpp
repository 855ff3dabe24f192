#include "runtime/cpu/sparse/build_pattern.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Visits each column that the row has in either pattern, in order.
template <class Visitor>
void merge_rows(const AnyCsr& left, const AnyCsr& right, std::int64_t row, const Visitor& visit) {
  Range a = left.entries_of(row);
  Range b = right.entries_of(row);
  while (a.size() > 0 && b.size() > 0) {
    const std::int64_t from_left = left.columns[a.begin];
    const std::int64_t from_right = right.columns[b.begin];
    visit(std::min(from_left, from_right));
    a.begin += from_left <= from_right ? 1 : 0;
    b.begin += from_right <= from_left ? 1 : 0;
  }
  for (; a.size() > 0; ++a.begin) visit(left.columns[a.begin]);
  for (; b.size() > 0; ++b.begin) visit(right.columns[b.begin]);
}

}  // namespace

std::shared_ptr<Pattern> HostSparseKernels::unite(const Pattern& left, const Pattern& right) {
  const AnyCsr a = any_csr(left);
  const AnyCsr b = any_csr(right);
  const RowChunks chunks(a.entries > b.entries ? a : b, 4);
  auto result = allocate_rows(team_, *pool_, chunks, left.cols, [&](RowInChunk at) {
    std::int64_t length = 0;
    merge_rows(a, b, at.row, [&](std::int64_t) { ++length; });
    return length;
  });
  const AnyCsr sum = any_csr(*result);
  fill_rows(team_, chunks, sum, [&](std::int64_t row, std::int64_t entry, int) {
    merge_rows(a, b, row, [&](std::int64_t column) { sum.columns.set(entry++, column); });
  });
  return result;
}

}  // namespace lazysparse::detail::cpu
