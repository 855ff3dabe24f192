// A sparse matrix times a vector: which kernel does it.
#include <algorithm>

#include "compiler/lowering/lowering.hpp"
#include "compiler/routine_limits.hpp"

namespace lazysparse::detail {
namespace {

/// Beyond this, one row would hold up its slice, and a load-balancing kernel does better.
constexpr std::int64_t longest_sliced_row = 512;
/// Up to this mean length, a GPU thread for each row of plain CSR reads memory well enough.
constexpr double longest_threaded_row = 12;
/// Below this, a CPU gains less from a packed copy than its look-up costs.
constexpr double fewest_packed_entries = 256;

constexpr Choice spmv_choice(std::string_view reason) {
  return {"kernel", "our balanced kernel", "a packed copy", reason};
}
constexpr Choice plain_choice(std::string_view reason) {
  return {"packing", "the matrix as it is stored", "a packed copy", reason};
}

constexpr Choice spmv_by_mode{"kernel", "cusparseSpMV", "our kernels",
                              "the context is vendor-only"};
constexpr Choice spmv_for_long_rows = spmv_choice("some rows may be too long for one thread each");
constexpr Choice spmv_once = spmv_choice("it is in no loop, and has yet to repeat");
constexpr Choice spmv_for_new_values = spmv_choice("the values change too often to be packed");
constexpr Choice spmv_without_room = spmv_choice("memory has no room for the copy");
constexpr Choice spmv_when_wide = spmv_choice("only 32-bit indices can be packed");
constexpr Choice spmv_in_fixed_order{"kernel", "our balanced kernel", "cusparseSpMV",
                                     "its sums repeat bit for bit"};
constexpr Choice spmv_with_wide_indices{"kernel", "our balanced kernel", "cusparseSpMV",
                                        "the indices may need 64 bits"};
constexpr Choice plain_once =
    plain_choice("it is in no loop, and has not repeated with these values");
constexpr Choice plain_without_room = plain_choice("memory has no room for the copy");
constexpr Choice plain_when_wide = plain_choice("only 32-bit indices can be packed");
constexpr Choice plain_for_long_rows = plain_choice("a long row would hold up those beside it");
constexpr Choice plain_for_few_rows =
    plain_choice("the rows are few, so several threads share each");
constexpr Choice plain_when_small = plain_choice("the matrix is too small to gain from one");
constexpr Choice popular_choice{
    "kernel", "our kernel with popular columns in shared memory", "our balanced kernel",
    "it is applied repeatedly, and some columns are used far more than the rest"};
constexpr Choice packed_choice{"packing", "a packed copy of the matrix", "the stored CSR form",
                               "it is applied repeatedly, and the copy is quicker to read"};

/// Only for such a matrix may a plan ask for a kernel that has no 64-bit form.
bool is_surely_narrow(const Summary& matrix) {
  return std::max({matrix.rows, matrix.cols, matrix.most_entries()}) <= narrow_index_limit;
}

/// The bound on the rows of a result is often far too high.
double likely_longest_row(const Summary& matrix) {
  const double bound = as_double(matrix.longest_row);
  return matrix.exact ? bound : std::min(bound, matrix.row_squares / std::max(matrix.entries, 1.0));
}

/// Whether a GPU has several threads to spare for each row, and the rows have work for them.
bool is_worth_spreading(const Summary& matrix) {
  return 8 * matrix.rows <= most_spread_threads && matrix.entries <= 2e6 &&
         likely_longest_row(matrix) > 16 && matrix.longest_row <= (matrix.exact ? 1024 : 4096);
}

/// Whether one thread would work on a row for longer than the balanced kernel takes for all.
bool waits_for_longest_row(const Summary& matrix) {
  return likely_longest_row(matrix) > 96 + matrix.entries / 16384;
}

/// In a smaller matrix, loading them takes most of what they save.
bool may_have_popular_columns(const Summary& matrix) {
  const double cols = as_double(matrix.cols);
  return matrix.entries >= 4e6 && matrix.entries >= 4 * cols &&
         matrix.col_squares * cols >= 4 * matrix.entries * matrix.entries;
}

SlotId by_spmv(const Lowering& lowering, const Place& matrix, SlotId x, const Choice& choice,
               bool popular = false) {
  const Emitter& emit = lowering.apply;
  const Element element = emit.slot(x).element;
  const Extent rows{emit.slot(matrix.pattern).summary.rows};
  const bool lists_indices =
      popular || is_spmv_by_vendor(lowering.target, emit.slot(matrix.pattern).looks_wide());
  const std::int64_t indices = lists_indices ? emit.slot(matrix.pattern).extent.count : 0;
  const std::int64_t items = indices * size_of(Element::i32) / size_of(element);
  const SlotId state = lowering.symbolic.emit_one(
      PrepareSpmv{emit.new_opaque(element, items), {matrix.pattern}, popular});
  return emit.emit_one(
      Spmv{emit.new_array(element, rows), {state}, {matrix.pattern}, {matrix.values}, {x}, popular},
      &choice);
}

SlotId by_slices(const Lowering& lowering, const Place& matrix, SlotId x) {
  const Emitter& emit = lowering.apply;
  const Element element = emit.slot(x).element;
  const Slot pattern = emit.slot(matrix.pattern);
  const SlotId layout = lowering.symbolic.emit_one(
      LayOutSlices{emit.new_opaque(Element::i32, pattern.extent.count / 2), {matrix.pattern}},
      &packed_choice);
  const SlotId packed = lowering.numeric.emit_one(PackValues{
      emit.new_opaque(element, pattern.extent.count), {layout}, {matrix.pattern}, {matrix.values}});
  return emit.row_product(Code::packed_product, element, {pattern.summary.rows},
                          {{layout}, {packed}, {x}});
}

}  // namespace

SlotId multiply_vector(const Lowering& lowering, const Place& matrix, SlotId x) {
  const Emitter& emit = lowering.apply;
  const Target& target = lowering.target;
  const Summary summary = emit.slot(matrix.pattern).summary;
  const Place stored{lowering.stored(matrix), matrix.pattern};
  const Slot values = emit.slot(stored.values);
  const Slot vector = emit.slot(x);
  const auto by_rows = [&](SlotId operand, const Choice* choice) {
    return emit.row_product(Code::product, values.element, {summary.rows},
                            {{stored.pattern}, {stored.values}, {operand}}, choice);
  };
  if (vector.home == Home::constant && vector.constant == 1) return by_rows(no_slot, nullptr);

  x = emit.stored(x, {summary.cols});
  const int matrix_region = std::max(values.region, emit.slot(matrix.pattern).region);
  const double bytes = summary.entries * as_double(size_of(values.element) + size_of(Element::i32));
  // Deterministic mode cannot fall back on a lean plan, so it leaves a wider margin.
  const double copies = target.deterministic ? 8 : 2;
  const bool has_room = !target.lean && copies * bytes <= as_double(target.memory_bytes);
  const bool reused =
      has_room && (vector.region > matrix_region || (target.repeated && values.steady));
  const bool narrow = is_surely_narrow(summary);
  const bool even = summary.longest_row <= longest_sliced_row;
  const Choice* unpacked = !has_room ? &plain_without_room
                           : !reused ? &plain_once
                           : !narrow ? &plain_when_wide
                           : !even   ? &plain_for_long_rows
                                     : &plain_when_small;
  if (!target.is_gpu()) {
    const bool pack = reused && narrow && even && summary.entries >= fewest_packed_entries;
    return pack ? by_slices(lowering, stored, x) : by_rows(x, unpacked);
  }

  if (target.vendor_only) {
    const bool wide = emit.slot(matrix.pattern).looks_wide();
    if (is_spmv_by_vendor(target, wide)) return by_spmv(lowering, stored, x, spmv_by_mode);
    return by_spmv(lowering, stored, x, wide ? spmv_with_wide_indices : spmv_in_fixed_order);
  }
  const bool is_one_off = !target.repeated && matrix_region == 0 && vector.region == 0;
  if (!is_one_off && is_worth_spreading(summary)) return by_rows(x, &plain_for_few_rows);
  if (!even || waits_for_longest_row(summary)) {
    const bool repeats =
        vector.region > matrix_region || (target.repeated && !target.deterministic);
    const bool popular = repeats && has_room && narrow && may_have_popular_columns(summary);
    return by_spmv(lowering, stored, x, popular ? popular_choice : spmv_for_long_rows, popular);
  }
  if (reused && narrow) return by_slices(lowering, stored, x);
  if (is_one_off) return by_spmv(lowering, stored, x, spmv_once);
  if (summary.entries <= longest_threaded_row * static_cast<double>(summary.rows)) {
    return by_rows(x, unpacked);
  }
  return by_spmv(lowering, stored, x,
                 !has_room ? spmv_without_room
                 : reused  ? spmv_when_wide
                           : spmv_for_new_values);
}

}  // namespace lazysparse::detail
