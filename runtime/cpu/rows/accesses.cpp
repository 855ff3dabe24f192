#include "runtime/cpu/rows/accesses.hpp"

#include <cstring>
#include <numeric>

#include "runtime/cpu/row_sums.hpp"
#include "runtime/cpu/rows/slices.hpp"

namespace lazysparse::detail::cpu {
namespace {

using Index = std::int64_t;

template <class T>
void copy_items(T* to, const T* from, std::int64_t count) {
  if (count == 1) {
    *to = *from;  // spares every scalar a call
  } else {
    std::memmove(to, from, count * sizeof(T));
  }
}

template <class T>
void load(const Operation& operation, const Frame& frame) {
  T scalar;
  const T* items = items_of(frame.operand(operation, 0), scalar);
  copy_items(frame.result<T>(operation), items + frame.rows.begin, frame.rows.size());
}

template <class T>
void store(const Operation& operation, const Frame& frame) {
  copy_items(static_cast<T*>(frame.operand(operation, 0).data) + frame.rows.begin,
             frame.argument<T>(operation, 0), frame.rows.size());
}

template <class T>
void gather(const Operation& operation, const Frame& frame) {
  T scalar;
  const T* items = items_of(frame.operand(operation, 0), scalar);
  const Index size = frame.operand(operation, 0).size;
  const auto* positions = frame.argument<Index>(operation, 0);
  T* result = frame.result<T>(operation);
  for (std::int64_t i = 0, count = frame.rows.size(); i < count; ++i) {
    result[i] = positions[i] >= 0 && positions[i] < size ? items[positions[i]] : T{};
  }
}

template <class T>
void gather_by_columns(const Operation& operation, const Frame& frame) {
  T scalar;
  const T* items = items_of(frame.operand(operation, 0), scalar);
  const auto size = static_cast<std::uint64_t>(frame.operand(operation, 0).size);
  const auto item_at = [=](Index k) {
    return static_cast<std::uint64_t>(k) < size ? items[k] : T{};
  };
  const auto gather_from = [&](auto csr) {
    T* result = frame.result<T>(operation);
    const Index end = std::min(frame.rows.end, csr.entries);
    Index entry = frame.rows.begin;
#pragma GCC unroll 4
    for (; entry < end; ++entry) *result++ = item_at(csr.columns[entry]);
    std::fill_n(result, frame.rows.end - entry, item_at(0));
  };
  const RowOperand& pattern = frame.operand(operation, 1);
  pattern.wide ? gather_from(any_csr(pattern)) : gather_from(narrow_csr(pattern));
}

template <class T>
void product(const Operation& operation, const Frame& frame) {
  static const RowProduct multiply = row_product(math::element_of<T>);
  std::array<T, 2> scalars;
  const auto factor = [&](int k) -> const T* {
    if (operation.operands[k] == Instruction::none) return nullptr;
    return items_of(frame.operand(operation, k), scalars[k - 1]);
  };
  multiply(frame.result<T>(operation), frame.operand(operation, 0), factor(1), factor(2),
           frame.rows);
}

/// Writes look_up(pattern, entry) for entries of the pattern, and 0 for any other.
template <class LookUp>
void look_up_entries(const Operation& operation, const Frame& frame, LookUp look_up) {
  const AnyCsr csr = any_csr(frame.operand(operation, 0));
  const auto* entries = frame.argument<Index>(operation, 0);
  auto* result = frame.result<Index>(operation);
  for (std::int64_t i = 0, count = frame.rows.size(); i < count; ++i) {
    result[i] = entries[i] >= 0 && entries[i] < csr.entries ? look_up(csr, entries[i]) : 0;
  }
}

/// Marks where rows begin, and adds the marks up, so no branch depends on the length of a row.
void rows_of_run(const AnyCsr& csr, Range entries, Index* rows) {
  std::fill_n(rows, entries.size(), 0);
  rows[0] = csr.row_of(entries.begin);
  for (Index row = rows[0] + 1; csr.offsets[row] < entries.end; ++row)
    ++rows[csr.offsets[row] - entries.begin];
  std::partial_sum(rows, rows + entries.size(), rows);
}

bool is_run(const Index* entries, std::int64_t count) {
  std::uint64_t differences = 0;
  for (std::int64_t i = 0; i < count; ++i)
    differences |= static_cast<std::uint64_t>(entries[i]) - entries[0] - i;
  return differences == 0;
}

void entry_row(const Operation& operation, const Frame& frame) {
  const AnyCsr pattern = any_csr(frame.operand(operation, 0));
  const auto* entries = frame.argument<Index>(operation, 0);
  const std::int64_t count = frame.rows.size();
  // A run would step through every empty row.
  if (count > 0 && pattern.rows <= 2 * pattern.entries && entries[0] >= 0 &&
      entries[0] <= pattern.entries - count && is_run(entries, count)) {
    return rows_of_run(pattern, {entries[0], entries[0] + count}, frame.result<Index>(operation));
  }
  // Entries mostly come in order, so the row is mostly the last one found, or just after it.
  look_up_entries(operation, frame, [row = Index{0}](const AnyCsr& csr, Index entry) mutable {
    for (int tries = 0; tries < 4 && csr.offsets[row + 1] <= entry; ++tries) ++row;
    if (entry < csr.offsets[row] || entry >= csr.offsets[row + 1]) row = csr.row_of(entry);
    return row;
  });
}

void entry_column(const Operation& operation, const Frame& frame) {
  look_up_entries(operation, frame,
                  [](const AnyCsr& csr, Index entry) { return csr.columns[entry]; });
}

void entry_count(const Operation& operation, const Frame& frame) {
  std::fill_n(frame.result<Index>(operation), frame.rows.size(), frame.operand(operation, 0).size);
}

/// In a short row, to look at all columns is quicker than to guess a branch wrong.
template <class Indices>
Index position_in_row(Indices columns, Range row, Index column) {
  constexpr Index short_row = 16;
  if (row.size() > short_row) return position_of(columns, row, column);
  Index position = -1;
#pragma GCC unroll 1
  for (Index k = row.begin; k < row.end; ++k) position += (k + 1) * Index{columns[k] == column};
  return position;
}

void find(const Operation& operation, const Frame& frame) {
  const auto* rows = frame.argument<Index>(operation, 0);
  const auto* columns = frame.argument<Index>(operation, 1);
  auto* result = frame.result<Index>(operation);
  const auto find_in = [&](auto csr) {
    for (std::int64_t i = 0, count = frame.rows.size(); i < count; ++i) {
      const bool inside = rows[i] >= 0 && rows[i] < csr.rows;
      result[i] = inside ? position_in_row(csr.columns, csr.entries_of(rows[i]), columns[i]) : -1;
    }
  };
  const RowOperand& pattern = frame.operand(operation, 0);
  pattern.wide ? find_in(any_csr(pattern)) : find_in(narrow_csr(pattern));
}

void row_number(const Operation& operation, const Frame& frame) {
  auto* result = frame.result<Index>(operation);
  std::iota(result, result + frame.rows.size(), frame.rows.begin);
}

template <class T>
void broadcast(void* block, const void* scalar, std::int64_t count) {
  std::fill_n(static_cast<T*>(block), count, T{*static_cast<const T*>(scalar)});
}

}  // namespace

BlockFunction access_function(Code code, Element type) {
  switch (code) {
    case Code::load: return with_element(type, []<class T>(T) { return &load<T>; });
    case Code::store: return with_element(type, []<class T>(T) { return &store<T>; });
    case Code::gather: return with_element(type, []<class T>(T) { return &gather<T>; });
    case Code::product: return with_number(type, []<class T>(T) { return &product<T>; });
    case Code::packed_product: return packed_product_function(type);
    case Code::entry_row: return entry_row;
    case Code::entry_column: return entry_column;
    case Code::entry_count: return entry_count;
    case Code::find: return find;
    case Code::row: return row_number;
    default: return nullptr;
  }
}

BlockFunction gather_by_columns_function(Element type) {
  return with_element(type, []<class T>(T) { return &gather_by_columns<T>; });
}

Broadcast broadcast_function(Element type) {
  return with_element(type, []<class T>(T) { return &broadcast<T>; });
}

}  // namespace lazysparse::detail::cpu
