// A sparse matrix times a vector: which of three kernels does it.
#include <algorithm>

#include "compiler/lowering/lowering.hpp"

namespace lazysparse::detail {
namespace {

/// Beyond this, one row would hold up its slice, and a load-balancing kernel does better.
constexpr std::int64_t longest_sliced_row = 512;
/// Up to this mean length, a GPU thread for each row of plain CSR reads memory well enough.
constexpr double longest_threaded_row = 12;
/// Below this, a CPU gains less from a packed copy than its look-up costs.
constexpr double fewest_packed_entries = 256;

SlotId by_vendor(const Lowering& lowering, const Place& matrix, SlotId x, std::string_view reason) {
  const Emitter& emit = lowering.apply;
  const Element element = emit.slot(x).element;
  const Extent rows{emit.slot(matrix.pattern).summary.rows};
  const SlotId state =
      lowering.symbolic.emit_one(PrepareSpmv{emit.new_opaque(element, 0), {matrix.pattern}});
  return emit.emit_one(
      Spmv{emit.new_array(element, rows), {state}, {matrix.pattern}, {matrix.values}, {x}}, reason);
}

SlotId by_slices(const Lowering& lowering, const Place& matrix, SlotId x) {
  const Emitter& emit = lowering.apply;
  const Element element = emit.slot(x).element;
  const Slot pattern = emit.slot(matrix.pattern);
  const SlotId layout = lowering.symbolic.emit_one(
      LayOutSlices{emit.new_opaque(Element::i32, pattern.extent.count / 2), {matrix.pattern}},
      "the matrix is applied repeatedly, so a packed copy pays");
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
  const auto by_rows = [&](SlotId operand) {
    return emit.row_product(Code::product, values.element, {summary.rows},
                            {{stored.pattern}, {stored.values}, {operand}});
  };
  if (vector.home == Home::constant && vector.constant == 1) return by_rows(no_slot);

  x = emit.stored(x, {summary.cols});
  const int matrix_region = std::max(values.region, emit.slot(matrix.pattern).region);
  const double bytes = summary.entries * as_double(size_of(values.element) + size_of(Element::i32));
  // Deterministic mode cannot fall back on a lean plan, so it leaves a wider margin.
  const double copies = target.deterministic ? 8 : 2;
  const bool has_room = !target.lean && copies * bytes <= as_double(target.memory_bytes);
  const bool reused =
      has_room && (vector.region > matrix_region || (target.repeated && values.steady));
  const bool narrow =
      std::max({summary.rows, summary.cols, summary.most_entries()}) <= narrow_index_limit;
  const bool even = summary.longest_row <= longest_sliced_row;
  if (!target.is_gpu()) {
    const bool pack = reused && narrow && even && summary.entries >= fewest_packed_entries;
    return pack ? by_slices(lowering, stored, x) : by_rows(x);
  }

  if (target.vendor_only) return by_vendor(lowering, stored, x, "vendor-only mode");
  if (!even) return by_vendor(lowering, stored, x, "some rows may be too long for slices");
  if (reused && narrow) return by_slices(lowering, stored, x);
  if (!target.repeated && matrix_region == 0 && vector.region == 0) {
    return by_vendor(lowering, stored, x, "applied once, so not worth packing or compiling");
  }
  if (summary.entries <= longest_threaded_row * static_cast<double>(summary.rows)) {
    return by_rows(x);
  }
  return by_vendor(
      lowering, stored, x,
      has_room ? "its values change too often to be packed" : "there is no room for a packed copy");
}

}  // namespace lazysparse::detail
