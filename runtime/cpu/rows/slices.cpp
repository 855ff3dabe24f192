#include "runtime/cpu/rows/slices.hpp"

#include <limits>

#include "runtime/cpu/dispatch.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Beyond this difference in length, a loop for each row is faster than a tail.
constexpr int longest_tail_row = 16;

struct SliceLayout final : Opaque {
  [[nodiscard]] std::int64_t bytes() const override {
    return offsets.bytes() + headers.bytes() + near_indices.bytes() + far_indices.bytes();
  }

  Buffer offsets;
  Buffer headers;
  Buffer near_indices;
  Buffer far_indices;
  Slices slices;
};

struct PackedValues final : Opaque {
  PackedValues(Pool& pool, ArrayRef values) : array(pool, values.element, values.size) {
    operand = {.data = array.items.data, .size = values.size};
  }
  [[nodiscard]] std::int64_t bytes() const override { return array.bytes(); }

  Array array;
};

/// Calls task(slice number, its rows) for every slice.
template <class Task>
void for_each_slice(const Team& team, const RowOperand& pattern, const Task& task) {
  for_each_chunk(team, RowChunks(any_csr(pattern), 2), [&](Range rows, int) {
    for (auto k = divide_up(rows.begin, slice_rows); k < divide_up(rows.end, slice_rows); ++k) {
      task(k, Range{k * slice_rows, std::min<std::int64_t>((k + 1) * slice_rows, pattern.rows)});
    }
  });
}

/// Calls visit(entry, row within the slice) in packed order. Every row keeps its own order.
template <class Visitor>
void visit_packed(const Slice& slice, const std::int32_t* offsets, Range rows, Visitor visit) {
  const std::int32_t* starts = offsets + rows.begin;
  if (slice.form == SliceForm::by_rows) {
    for (std::int64_t entry = starts[0]; entry < starts[rows.size()]; ++entry) visit(entry, 0);
    return;
  }
  const std::int64_t width = slice.width;
  for (std::int64_t k = 0; k < width; ++k) {
    for (int lane = 0; lane < slice_rows; ++lane) visit(starts[lane] + k, lane);
  }
  for (std::int64_t k = width, left = slice.tail; left > 0; ++k) {
    for (int lane = 0; lane < slice_rows; ++lane) {
      if (starts[lane] + k >= starts[lane + 1]) continue;
      visit(starts[lane] + k, lane);
      --left;
    }
  }
}

bool is_shifted(const std::int32_t* columns, std::int64_t width) {
  for (std::int64_t k = 0; k < (slice_rows - 1) * width; ++k) {
    if (columns[k + width] != columns[k] + 1) return false;
  }
  return true;
}

/// All but `first_index`.
Slice describe_slice(const NarrowCsr& csr, Range rows) {
  std::int64_t shortest = csr.entries;
  std::int64_t longest = 0;
  std::int32_t leftmost = std::numeric_limits<std::int32_t>::max();
  std::int32_t rightmost = 0;
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const Range entries = csr.entries_of(row);
    shortest = std::min(shortest, entries.size());
    longest = std::max(longest, entries.size());
    // The columns that map a transpose are not sorted.
    for (std::int64_t k = entries.begin; k < entries.end; ++k) {
      leftmost = std::min(leftmost, csr.columns[k]);
      rightmost = std::max(rightmost, csr.columns[k]);
    }
  }

  Slice slice{};
  slice.first_value = csr.offsets[rows.begin];
  slice.near = rightmost - leftmost <= std::numeric_limits<std::uint16_t>::max();
  slice.base = slice.near ? std::min(leftmost, rightmost) : 0;
  slice.form = SliceForm::by_rows;
  if (rows.size() < slice_rows || longest >= long_row || longest - shortest > longest_tail_row) {
    return slice;
  }
  slice.width = static_cast<std::uint8_t>(shortest);
  slice.tail =
      static_cast<std::uint8_t>(csr.offsets[rows.end] - slice.first_value - slice_rows * shortest);
  const bool shifted = slice.tail == 0 && is_shifted(csr.columns + slice.first_value, shortest);
  slice.form = shifted ? SliceForm::shifted : SliceForm::interleaved;
  return slice;
}

template <class Index>
void write_indices(Index* indices, const Slice& slice, const NarrowCsr& csr, Range rows) {
  const auto write = [&](std::int64_t entry) {
    *indices++ = static_cast<Index>(csr.columns[entry] - slice.base);
  };
  if (slice.form == SliceForm::shifted) {
    for (int k = 0; k < slice.width; ++k) write(slice.first_value + k);
    return;
  }
  const std::int64_t entries = csr.offsets[rows.end] - slice.first_value;
  const Index* tail = indices + entries - slice.tail;
  visit_packed(slice, csr.offsets, rows, [&](std::int64_t entry, int lane) {
    if (indices >= tail) indices[slice.tail] = static_cast<Index>(lane);
    write(entry);
  });
}

}  // namespace

OpaquePtr make_slice_layout(const Team& team, Pool& pool, const Pattern& pattern) {
  const NarrowCsr csr = narrow_csr(pattern);
  const std::int64_t slice_count = divide_up(csr.rows, slice_rows);
  auto layout = std::make_shared<SliceLayout>();
  layout->headers = pool.allocate(slice_count * std::int64_t{sizeof(Slice)});
  auto* headers = layout->headers.data<Slice>();
  for_each_slice(team, as_operand(pattern),
                 [&](std::int64_t k, Range rows) { headers[k] = describe_slice(csr, rows); });

  std::int64_t near_count = 0;
  std::int64_t far_count = 0;
  for (std::int64_t k = 0; k < slice_count; ++k) {
    Slice& slice = headers[k];
    const std::int64_t end = k + 1 < slice_count ? headers[k + 1].first_value : csr.entries;
    std::int64_t& count = slice.near ? near_count : far_count;
    slice.first_index = static_cast<std::uint32_t>(count);
    count += slice.form == SliceForm::shifted ? slice.width : end - slice.first_value + slice.tail;
  }

  layout->near_indices = pool.allocate(near_count * 2);
  layout->far_indices = pool.allocate((far_count + far_lookahead) * 4);
  auto* near_indices = layout->near_indices.data<std::uint16_t>();
  auto* far_indices = layout->far_indices.data<std::int32_t>();
  std::fill_n(far_indices + far_count, far_lookahead, 0);
  for_each_slice(team, as_operand(pattern), [&](std::int64_t k, Range rows) {
    const Slice slice = headers[k];
    slice.near ? write_indices(near_indices + slice.first_index, slice, csr, rows)
               : write_indices(far_indices + slice.first_index, slice, csr, rows);
  });

  layout->offsets = pool.allocate((csr.rows + 1) * 4);
  std::copy_n(csr.offsets, csr.rows + 1, layout->offsets.data<std::int32_t>());
  layout->slices = {headers, near_indices, far_indices};
  layout->operand = {.data = &layout->slices,
                     .offsets = layout->offsets.data(),
                     .size = csr.entries,
                     .rows = csr.rows};
  return layout;
}

OpaquePtr make_packed_values(const Team& team, Pool& pool, const Opaque& layout, ArrayRef values) {
  const auto& sliced = static_cast<const SliceLayout&>(layout);
  auto packed = std::make_shared<PackedValues>(pool, values);
  with_field(values.element, [&]<class T>(T) {
    const T* from = items_of<T>(values);
    for_each_slice(team, layout.operand, [&](std::int64_t k, Range rows) {
      const Slice slice = sliced.slices.headers[k];
      T* to = items_of<T>(packed->array.items) + slice.first_value;
      visit_packed(slice, sliced.offsets.data<std::int32_t>(), rows,
                   [&](std::int64_t entry, int) { *to++ = from[entry]; });
    });
  });
  return packed;
}

}  // namespace lazysparse::detail::cpu
