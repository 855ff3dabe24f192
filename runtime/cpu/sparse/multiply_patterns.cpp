// The pattern of a product, row by row. Scratch grows with the longest row, not with the columns.
#include <bit>
#include <span>
#include <vector>

#include "runtime/backend/product_limit.hpp"
#include "runtime/cpu/sparse/build_pattern.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Finds the distinct columns in rows of a product, with a hash set for each thread.
template <class Indices>
class ColumnFinder {
 public:
  using Column = std::remove_cvref_t<decltype(std::declval<Indices>()[0])>;

  ColumnFinder(const Team& team, Pool& pool, const RowChunks& chunks, Csr<Indices> left,
               Csr<Indices> right, std::int64_t cols)
      : left_(left), right_(right), cols_(cols) {
    std::vector<std::int64_t> longest(team.threads_for(chunks.work()));
    for_each_chunk(team, chunks, [&](Range rows, int thread) {
      std::int64_t most = longest[thread];
      for (auto row = rows.begin; row < rows.end; ++row) most = std::max(most, most_columns(row));
      longest[thread] = most;
    });
    const std::int64_t most = *std::max_element(longest.begin(), longest.end());
    scratch_size_ = (std::int64_t{1} << slot_bits(most)) + most + cache_line_padding;
    scratch_ = pool.allocate(scratch_size_ * std::ssize(longest) * std::int64_t{sizeof(Column)});
  }

  /// In no order, and valid until the thread's next call.
  [[nodiscard]] std::span<Column> columns_of(std::int64_t row, int thread) const {
    const std::int64_t most = most_columns(row);
    const int bits = slot_bits(most);
    const std::int64_t slot_count = std::int64_t{1} << bits;
    Column* slots = scratch_.data<Column>() + thread * scratch_size_;
    Column* found = slots + slot_count;
    std::fill_n(slots, slot_count, vacant);

    std::int64_t count = 0;
    const Range factors = left_.entries_of(row);
    for (std::int64_t k = factors.begin; k < factors.end && count < most; ++k) {
      const Range entries = right_.entries_of(left_.columns[k]);
      for (std::int64_t entry = entries.begin; entry < entries.end; ++entry) {
        const Column column = right_.columns[entry];
        std::uint64_t slot = static_cast<std::uint64_t>(column) * 0x9e3779b97f4a7c15 >> (64 - bits);
        while (slots[slot] != vacant && slots[slot] != column) slot = (slot + 1) & (slot_count - 1);
        if (slots[slot] == vacant) slots[slot] = found[count++] = column;
      }
    }
    return {found, found + count};
  }

 private:
  static constexpr Column vacant = -1;
  static constexpr std::int64_t cache_line_padding = 32;

  /// For a set that is at most half full.
  static int slot_bits(std::int64_t columns) {
    return 64 - std::countl_zero(static_cast<std::uint64_t>(2 * columns + 15));
  }

  [[nodiscard]] std::int64_t most_columns(std::int64_t row) const {
    const Range factors = left_.entries_of(row);
    std::int64_t products = 0;
    for (std::int64_t k = factors.begin; k < factors.end; ++k) {
      products += right_.entries_of(left_.columns[k]).size();
    }
    return std::min(products, cols_);
  }

  Csr<Indices> left_;
  Csr<Indices> right_;
  std::int64_t cols_;
  std::int64_t scratch_size_ = 0;
  Buffer scratch_;
};

/// Each row of a product is at least as long as the longest row that adds to it.
std::int64_t fewest_entries(const AnyCsr& left, std::int64_t rows, const AnyCsr& right) {
  std::int64_t total = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    const Range factors = left.entries_of(row);
    std::int64_t longest = 0;
    for (std::int64_t k = factors.begin; k < factors.end; ++k) {
      longest = std::max(longest, right.entries_of(left.columns[k]).size());
    }
    total += longest;
  }
  return total;
}

}  // namespace

std::shared_ptr<Pattern> HostSparseKernels::multiply(const Pattern& left, const Pattern& right) {
  const Summary& known = right.summary;
  const std::int64_t longest = known.exact ? known.longest_row : right.cols;
  if (saturating_product(left.rows, longest) > pool_->room() / size_of(Element::i64)) {
    refuse_if_too_large(pool_->queue(), left, right,
                        fewest_entries(any_csr(left), left.rows, any_csr(right)));
  }
  const RowChunks chunks(any_csr(left), 4 * (1 + right.entries / (right.rows + 1)));
  const auto build = [&](auto a, auto b) {
    const ColumnFinder finder(team_, *pool_, chunks, a, b, right.cols);
    auto result = allocate_rows(team_, *pool_, chunks, right.cols, [&](auto row, int thread) {
      return std::ssize(finder.columns_of(row, thread));
    });
    const AnyCsr product = any_csr(*result);
    fill_rows(team_, chunks, product, [&](std::int64_t row, std::int64_t entry, int thread) {
      const auto columns = finder.columns_of(row, thread);
      std::sort(columns.begin(), columns.end());
      for (const std::int64_t column : columns) product.columns.set(entry++, column);
    });
    return result;
  };
  return with_csr(build, left, right);
}

}  // namespace lazysparse::detail::cpu
