// Two ways to find the distinct columns in a row of a product. `columns_of` gives them in no order,
// and they are valid until that thread's next call.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "runtime/cpu/row_chunks.hpp"

namespace lazysparse::detail::cpu {

template <class Indices>
using ColumnIn = std::remove_cvref_t<decltype(std::declval<Indices>()[0])>;

/// Items between the scratch of two threads, so that they share no cache line. A sort may
/// read them.
inline constexpr std::int64_t cache_line_padding = 32;

/// Each thread marks a column with the number of the latest call that met it. A thread may ask for
/// each row twice.
template <class Indices>
class MarkedColumns {
 public:
  using Column = ColumnIn<Indices>;

  [[nodiscard]] static std::int64_t bytes_for(std::int64_t cols, int threads) {
    return saturating_product(items_for(cols), threads * std::int64_t{sizeof(Column)});
  }

  MarkedColumns(Pool& pool, int threads, Csr<Indices> left, Csr<Indices> right, std::int64_t cols)
      : left_(left), right_(right), cols_(cols), scratch_(pool.allocate(bytes_for(cols, threads))) {
    for (int thread = 0; thread < threads; ++thread) std::fill_n(marks_of(thread), cols + 1, 0);
  }

  [[nodiscard]] std::span<Column> columns_of(std::int64_t row, int thread) const {
    Mark* marks = marks_of(thread);
    const Mark call = ++marks[cols_];
    Column* found = scratch_.data<Column>() + thread * items_for(cols_) + cols_ + 1;

    std::int64_t count = 0;
    const Range factors = left_.entries_of(row);
    for (std::int64_t k = factors.begin; k < factors.end && count < cols_; ++k) {
      const Range entries = right_.entries_of(left_.columns[k]);
      for (std::int64_t entry = entries.begin; entry < entries.end; ++entry) {
        const Column column = right_.columns[entry];
        found[count] = column;  // also if it is known, since a branch would be mispredicted
        count += marks[column] != call ? 1 : 0;
        marks[column] = call;
      }
    }
    return {found, found + count};
  }

 private:
  using Mark = std::make_unsigned_t<Column>;

  /// The marks and the count of calls, then the columns found and one to spare.
  static std::int64_t items_for(std::int64_t cols) { return 2 * (cols + 1) + cache_line_padding; }

  [[nodiscard]] Mark* marks_of(int thread) const {
    return scratch_.data<Mark>() + thread * items_for(cols_);
  }

  Csr<Indices> left_;
  Csr<Indices> right_;
  std::int64_t cols_;
  Buffer scratch_;
};

/// Each thread has a hash set, which grows with the longest row and not with the columns.
template <class Indices>
class HashedColumns {
 public:
  using Column = ColumnIn<Indices>;

  HashedColumns(const Team& team, Pool& pool, const RowChunks& chunks, Csr<Indices> left,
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

}  // namespace lazysparse::detail::cpu
