// Products of a sparse matrix with a vector or a dense matrix.
#include "runtime/cpu/instruction_set.hpp"
#include "runtime/cpu/row_sums.hpp"
#include "runtime/cpu/sparse/column_panel.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

struct NoState final : Opaque {
  [[nodiscard]] std::int64_t bytes() const override { return 0; }
};

/// Columns that share one reading of the matrix.
constexpr int group_size = 4;

template <class T, class Indices>
void multiply_group(T* y, Csr<Indices> csr, const T* values, const T* x, std::int64_t x_rows,
                    Range rows) {
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const Range entries = csr.entries_of(row);
    std::array<T, group_size> sums{};
    for (std::int64_t k = entries.begin; k < entries.end; ++k) {
      const T* x_row = x + csr.columns[k];
      for (int j = 0; j < group_size; ++j) {
        sums[j] = add_product(sums[j], values[k], x_row[j * x_rows]);
      }
    }
    for (int j = 0; j < group_size; ++j) y[row + j * csr.rows] = sums[j];
  }
}

/// Whether most of a sample of rows end far from where the row before them does.
bool is_scattered(const AnyCsr& csr) {
  constexpr std::int64_t most_samples = 64;
  constexpr std::int64_t near = 1024;
  const std::int64_t samples = std::min(most_samples, csr.rows - 1);
  std::int64_t jumps = 0;
  for (std::int64_t k = 0; k < samples; ++k) {
    const Range row = csr.entries_of(1 + even_part(csr.rows - 1, samples, k).begin);
    if (row.begin == 0) continue;
    jumps += std::abs(csr.columns[row.end - 1] - csr.columns[row.begin - 1]) > near ? 1 : 0;
  }
  return 2 * jumps > samples;
}

/// Copying a row of X costs about as much as reading it four times in order, or once out of order.
bool panel_pays(const Pattern& pattern) {
  return pattern.entries / 4 >= pattern.cols ||
         (pattern.entries >= pattern.cols && is_scattered(any_csr(pattern)));
}

/// Does the columns that fill whole panels, if copying them pays, and gives their number. The bits
/// are those of multiply_group, so they do not depend on the memory that is free.
template <class T, class Indices>
std::int64_t multiply_by_panels(const Team& team, Pool& pool, T* y, Csr<Indices> csr,
                                SparseRef matrix, const T* x, std::int64_t columns) {
  constexpr int width = panel_width<T>;
  const std::int64_t x_rows = matrix.pattern.cols;
  const std::int64_t bytes = saturating_product(x_rows, sizeof(PanelRow<T>));
  if (columns < width || bytes > pool.room() / 8 || !panel_pays(matrix.pattern)) return 0;
  const Buffer buffer = pool.allocate(bytes);
  auto* const panel = buffer.data<PanelRow<T>>();
  const RowChunks chunks(any_csr(matrix.pattern), width / 2);
  const auto multiply = fastest_version<multiply_panel<T, Indices>>();
  std::int64_t j = 0;
  for (; j + width <= columns; j += width) {
    team.cover(x_rows, x_rows * width,
               [&](Range rows) { fill_panel(panel, x + j * x_rows, x_rows, rows); });
    for_each_chunk(team, chunks, [&](Range rows, int) {
      multiply(y + j * csr.rows, csr, items_of<T>(matrix.values), panel, rows);
    });
  }
  return j;
}

}  // namespace

OpaquePtr HostSparseKernels::prepare_spmv(const Pattern& /*pattern*/, Element /*element*/) {
  return std::make_shared<NoState>();
}

void HostSparseKernels::spmv(ArrayRef y, const Opaque& /*state*/, SparseRef matrix, ArrayRef x) {
  spmm(y, matrix, x, 1, false);
}

void HostSparseKernels::spmm(ArrayRef y, SparseRef matrix, ArrayRef x, std::int64_t columns,
                             bool /*vendor*/) {
  const Pattern& pattern = matrix.pattern;
  const RowProduct multiply_column = row_product(y.element);
  with_field(y.element, [&]<class T>(T) {
    const T* values = items_of<T>(matrix.values);
    const auto by_panels = [&](auto csr) {
      return multiply_by_panels(team_, *pool_, items_of<T>(y), csr, matrix, items_of<T>(x),
                                columns);
    };
    const std::int64_t done = with_csr(by_panels, pattern);
    // A chunk of the matrix stays in the cache while all the other columns pass.
    for_each_chunk(team_, RowChunks(any_csr(pattern), columns - done), [&](Range rows, int) {
      for (std::int64_t j = done; j < columns;) {
        T* to = items_of<T>(y) + j * pattern.rows;
        const T* from = items_of<T>(x) + j * pattern.cols;
        if (j + group_size <= columns) {
          with_csr([&](auto csr) { multiply_group(to, csr, values, from, pattern.cols, rows); },
                   pattern);
          j += group_size;
        } else {
          multiply_column(to + rows.begin, as_operand(pattern), values, from, rows);
          ++j;
        }
      }
    });
  });
}

// Plans for a CPU take `spmm`, which turns one panel at a time, in the cache.
void HostSparseKernels::spmm_by_rows(ArrayRef y, ArrayRef /*piece_sums*/, SparseRef matrix,
                                     ArrayRef x, std::int64_t columns) {
  const AnyCsr csr = any_csr(matrix.pattern);
  with_field(y.element, [&]<class T>(T) {
    for (std::int64_t item = 0; item < y.size; ++item) {
      const Range entries = csr.entries_of(item % csr.rows);
      const T* const column = items_of<T>(x) + item / csr.rows;
      T sum{};
      for (std::int64_t k = entries.begin; k < entries.end; ++k)
        sum = add_product(sum, items_of<T>(matrix.values)[k], column[csr.columns[k] * columns]);
      items_of<T>(y)[item] = sum;
    }
  });
}

}  // namespace lazysparse::detail::cpu
