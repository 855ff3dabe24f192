// The pieces from which operations on sparse matrices are put together.
#include <algorithm>

#include "compiler/lowering/lowering.hpp"

namespace lazysparse::detail {

SlotId make_pattern(const Lowering& lowering, Summary summary, std::int64_t entries, SlotId offsets,
                    SlotId columns) {
  const Emitter& emit = lowering.symbolic;
  summary.entries = static_cast<double>(entries);
  summary.exact = true;
  const std::int64_t largest = std::max({summary.rows, summary.cols, entries});
  const In stored_offsets{emit.stored_indices(offsets, {summary.rows + 1}, largest)};
  const In stored_columns{emit.stored_indices(columns, {entries}, largest)};
  return emit.emit_one(MakePattern{emit.new_pattern(summary), stored_offsets, stored_columns});
}

SlotId diagonal_pattern(const Lowering& lowering, std::int64_t size) {
  const Emitter& emit = lowering.symbolic;
  const SlotId counting = emit.row({size + 1});
  const SlotId stored = emit.stored_indices(counting, {size + 1}, size);
  return make_pattern(lowering, diagonal_summary(size), size, stored, stored);
}

Sorted sort_entries(const Lowering& lowering, const Summary& summary, const Coordinates& at,
                    const Extent& count) {
  const Emitter& emit = lowering.symbolic;
  const In rows{emit.stored_indices(at.row.id, count, summary.rows)};
  const In columns{emit.stored_indices(at.col.id, count, summary.cols)};
  const Out pattern = emit.new_pattern(summary);
  const Out sources = emit.new_pattern({.entries = static_cast<double>(count.count)});
  const auto results = emit.emit(Compress{pattern, sources, rows, columns});
  return {results[0], results[1]};
}

Index source_of_entries(const Emitter& emitter, const Sorted& sorted) {
  const SlotId entry = emitter.row(emitter.extent(sorted.pattern));
  return {emitter, emitter.look_up(Code::entry_column, {entry}, sorted.sources)};
}

Place rearrange(const Lowering& lowering, const Summary& summary, const Coordinates& at,
                const Extent& count, SlotId values) {
  const Sorted sorted = sort_entries(lowering, summary, at, count);
  return {source_of_entries(lowering.numeric, sorted).pick(values), sorted.pattern};
}

Coordinates only_where(const Index& keep, const Coordinates& at, std::int64_t rows) {
  const Emitter& emit = keep.emitter;
  const SlotId row = keep.choose(at.row.id, emit.constant(rows));
  return {{emit, row}, {emit, keep.choose(at.col.id, emit.constant(0))}};
}

SlotId values_at(const Emitter& emitter, const Place& matrix, const Coordinates& at,
                 const Extent& count) {
  const Emitter& search = at.row.emitter;
  SlotId entry = search.look_up(Code::find, {at.row.id, at.col.id}, matrix.pattern);
  if (search.stage() != emitter.stage()) {
    entry = search.stored_indices(entry, count, search.slot(matrix.pattern).summary.most_entries());
  }
  const Index position{emitter, entry};
  const Slot values = emitter.slot(matrix.values);
  if (values.kind == SlotKind::array) return position.pick(matrix.values);
  return (position >= 0).choose(matrix.values, emitter.constant(0, values.element));
}

SlotId values_on(const Lowering& lowering, SlotId pattern, const Place& matrix) {
  if (pattern == matrix.pattern) return matrix.values;
  return values_at(lowering.numeric, matrix, entry_coordinates(lowering.symbolic, pattern),
                   lowering.symbolic.extent(pattern));
}

Place transposed(const Lowering& lowering, const Place& matrix) {
  const Emitter& emit = lowering.symbolic;
  const Summary summary = transposed_summary(emit.slot(matrix.pattern).summary);
  const Out pattern = emit.new_pattern(summary);
  const Out sources = emit.new_pattern({.entries = summary.entries});
  static constexpr Choice stored{"forming", "a stored transpose", "reading the matrix by columns",
                                 "transposed products scatter, and are slow"};
  const auto results = emit.emit(TransposePattern{pattern, sources, {matrix.pattern}}, &stored);
  const SlotId values =
      source_of_entries(lowering.numeric, {results[0], results[1]}).pick(matrix.values);
  // A scalar stands for equal values, of any matrix.
  if (values != matrix.values)
    lowering.transpositions.try_emplace(values, Transposition{results[1], matrix});
  return {values, results[0]};
}

}  // namespace lazysparse::detail
