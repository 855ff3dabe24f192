// Makes a product's pattern in two passes of one kernel: the first counts the rows, the second
// writes them.
#pragma once

#include <memory>

#include "runtime/backend/pattern_product.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/views.cuh"

namespace lazysparse::detail::cuda {

struct RowsInTheMaking {
  __device__ bool is_counting() const { return pattern.columns.data == nullptr; }
  __device__ std::int64_t start_of(std::int64_t row) const {
    return is_counting() ? 0 : starts[row];
  }
  __device__ void set_column(std::int64_t place, std::int64_t column) const {
    if (!is_counting()) pattern.columns.set(place, column);
  }
  /// By one thread, for every row.
  __device__ void finish(std::int64_t row, std::int64_t end) const {
    if (is_counting()) {
      starts[row] = end;
      if (row == 0) starts[pattern.rows] = 0;
    } else {
      pattern.offsets.set(row + 1, end);
      if (row == 0) pattern.offsets.set(0, 0);
    }
  }

  PatternView<> pattern;
  std::int64_t* starts;
};

/// `pass` launches the kernel on a RowsInTheMaking. Waits.
template <class Pass>
std::shared_ptr<Pattern> count_and_write(Resources on, const PatternProduct& factors,
                                         const Pass& pass) {
  const std::int64_t rows = factors.left.rows;
  const std::int64_t cols = factors.right.cols;
  const Buffer offsets = on.allocate<std::int64_t>(rows + 1);
  auto* const starts = offsets.data<std::int64_t>();
  pass(RowsInTheMaking{{{}, {}, rows, 0}, starts});
  sum_prefixes(on, starts, rows + 1);
  const std::int64_t entries = on.read(starts + rows);
  if (entries == 0) return on.empty_pattern(rows, cols);
  factors.require_room(on.gpu, entries);
  auto made = std::make_shared<Pattern>(on.pool, rows, cols, entries);
  pass(RowsInTheMaking{PatternView<>::of(*made), starts});
  return made;
}

}  // namespace lazysparse::detail::cuda
