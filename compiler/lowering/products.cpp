// Products of matrices, whole or under a mask.
#include "compiler/lowering/lowering.hpp"
#include "compiler/routine_limits.hpp"

namespace lazysparse::detail {
namespace {

bool is_diagonal(const GraphNode& node) { return node.op == Op::diag || node.op == Op::identity; }

/// A diagonal factor scales the rows or the columns of the other one, and keeps its pattern.
Place scale(const Lowering& lowering, NodeId matrix, NodeId diagonal, bool by_rows) {
  const Place& place = lowering.places[matrix];
  const Shape& shape = lowering.shape(matrix);
  const Emitter& emit = place.pattern == no_slot ? lowering.apply : lowering.numeric;
  SlotId factors = lowering.places[diagonal].values;
  if (place.pattern != no_slot) {
    const Emitter& search = by_rows ? lowering.symbolic : emit;
    const Coordinates at = entry_coordinates(search, place.pattern);
    const SlotId line =
        by_rows ? search.stored_indices(at.row.id, emit.extent(place.pattern), shape.rows)
                : at.col.id;
    factors = Index{emit, line}.pick(factors);
  } else if (!by_rows || shape.cols != 1) {
    const Coordinates at = dense_coordinates(emit, shape);
    factors = (by_rows ? at.row : at.col).pick(factors);
  }
  return {emit.map(Function::multiply, {factors, place.values}), place.pattern};
}

Place sparse_times_sparse(const Lowering& lowering, const Place& left, const Place& right,
                          const Summary& summary) {
  const Emitter& emit = lowering.symbolic;
  const SlotId pattern =
      emit.emit_one(MultiplyPatterns{emit.new_pattern(summary), {left.pattern}, {right.pattern}});
  return {whole_product_values(lowering, pattern, left, right), pattern};
}

/// Whether to copy a dense operand into rows, so that a warp reads neighbours for each entry.
bool is_worth_turning(const Target& target, const Summary& matrix, const Shape& dense) {
  constexpr double fewest_uses_of_an_item = 8;
  const bool gains = dense.cols >= fewest_columns_by_rows &&
                     (matrix.longest_row > longest_balanced_row ||
                      matrix.entries >= fewest_uses_of_an_item * as_double(matrix.cols));
  const double bytes = as_double(Lowering::items(dense).count) * as_double(size_of(dense.element));
  return gains && target.is_gpu() && target.repeated && !target.lean &&
         (target.deterministic || !target.vendor_only) &&
         16 * bytes <= as_double(target.memory_bytes);
}

/// Two lines of sums for each piece that the entries are cut into, if some rows are long.
Extent piece_sums_for(const Summary& matrix, const Shape& dense) {
  if (matrix.longest_row <= longest_balanced_row) return {0};
  constexpr double most_pieces = 1 << 14;
  // The scratch is no larger than the operand and the result together.
  const double pieces = std::min({matrix.entries / longest_balanced_row + 1, most_pieces,
                                  (as_double(matrix.rows) + as_double(matrix.cols)) / 2});
  return {saturating_product(2 * static_cast<std::int64_t>(pieces), dense.cols)};
}

SlotId sparse_times_dense(const Lowering& lowering, const Place& matrix, SlotId dense,
                          const Shape& shape) {
  if (shape.cols == 1) return multiply_vector(lowering, matrix, dense);
  const Emitter& emit = lowering.apply;
  const In values{lowering.stored(matrix)};
  const Summary summary = emit.slot(matrix.pattern).summary;
  const Extent items{saturating_product(summary.rows, shape.cols)};
  const Target& target = lowering.target;
  if (is_worth_turning(target, summary, shape)) {
    const In x_rows{emit.stored(transposed(lowering, dense, shape), Lowering::items(shape))};
    return emit.emit_one(SpmmByRows{emit.new_array(shape.element, items),
                                    emit.new_array(shape.element, piece_sums_for(summary, shape)),
                                    {matrix.pattern},
                                    values,
                                    x_rows,
                                    shape.cols});
  }
  // The one CSR algorithm that cuSPARSE documents as deterministic is not so in CUDA 13.0. Our
  // kernel is also up to three times faster, unless long rows unbalance it.
  const bool vendor = target.is_gpu() && !target.deterministic &&
                      (target.vendor_only || summary.longest_row > longest_balanced_row);
  const In x{emit.stored(dense, Lowering::items(shape))};
  return emit.emit_one(
      Spmm{emit.new_array(shape.element, items), {matrix.pattern}, values, x, shape.cols, vendor});
}

/// As the transpose of the product of the transposes.
SlotId dense_times_sparse(const Lowering& lowering, const GraphNode& node) {
  const GraphNode& left = lowering.graph[node.inputs[0]];
  const GraphNode& right = lowering.graph[node.inputs[1]];
  const Place matrix = right.op == Op::transpose
                           ? lowering.places[right.inputs[0]]
                           : transposed(lowering, lowering.places[node.inputs[1]]);
  const SlotId dense = transposed(lowering, lowering.places[node.inputs[0]].values, left.shape);
  return transposed(lowering, sparse_times_dense(lowering, matrix, dense, left.shape.transposed()),
                    node.shape.transposed());
}

SlotId dense_times_dense(const Lowering& lowering, const GraphNode& node) {
  const auto is_transposed = [&](NodeId id) { return lowering.graph[id].op == Op::transpose; };
  const auto operand = [&](NodeId id) {
    return In{lowering.stored(is_transposed(id) ? lowering.graph[id].inputs[0] : id)};
  };
  const In left = operand(node.inputs[0]);
  const In right = operand(node.inputs[1]);
  const GemmShape shape{node.shape.rows, node.shape.cols, lowering.shape(node.inputs[0]).cols,
                        is_transposed(node.inputs[0]), is_transposed(node.inputs[1])};
  const Emitter& emit = lowering.apply;
  return emit.emit_one(
      Gemm{emit.new_array(node.shape.element, Lowering::items(node.shape)), left, right, shape});
}

/// A dense matrix becomes a sparse one that stores every entry.
Place as_sparse(const Lowering& lowering, NodeId id) {
  const Place& place = lowering.places[id];
  if (place.pattern != no_slot) return place;
  const Shape& shape = lowering.shape(id);
  const Extent items = Lowering::items(shape);
  const Index offsets = row_index(lowering.symbolic, {shape.rows + 1}) * shape.cols;
  const Index columns = row_index(lowering.symbolic, items) % shape.cols;
  return {transposed(lowering, place.values, shape),
          make_pattern(lowering, lowering.summary(id), items.count, offsets.id, columns.id)};
}

SlotId masked_product(const Lowering& lowering, const GraphNode& product, SlotId pattern) {
  const NodeId left = product.inputs[0];
  const NodeId right = product.inputs[1];
  if (lowering.shape(left).rank == Rank::sparse || lowering.shape(right).rank == Rank::sparse) {
    const Place left_factor = as_sparse(lowering, left);
    return searched_product_values(lowering, pattern, left_factor, as_sparse(lowering, right),
                                   false);
  }
  const Emitter& emit = lowering.numeric;
  return emit.emit_one(SampleProduct{emit.new_array(product.shape.element, emit.extent(pattern)),
                                     {pattern},
                                     {lowering.stored(left)},
                                     {lowering.stored(right)},
                                     lowering.shape(left).cols});
}

}  // namespace

Place lower_product(const Lowering& lowering, NodeId id) {
  const GraphNode& node = lowering.graph[id];
  const NodeId left = node.inputs[0];
  const NodeId right = node.inputs[1];
  if (is_diagonal(lowering.graph[left])) return scale(lowering, right, left, true);
  if (is_diagonal(lowering.graph[right])) return scale(lowering, left, right, false);

  const Place& a = lowering.places[left];
  const Place& b = lowering.places[right];
  if (a.pattern == no_slot) {
    return {b.pattern == no_slot ? dense_times_dense(lowering, node)
                                 : dense_times_sparse(lowering, node)};
  }
  if (b.pattern != no_slot) return sparse_times_sparse(lowering, a, b, lowering.summary(id));
  return {sparse_times_dense(lowering, a, b.values, lowering.shape(right))};
}

Place lower_masked(const Lowering& lowering, NodeId id) {
  const GraphNode& node = lowering.graph[id];
  const GraphNode& source = lowering.graph[node.inputs[0]];
  const Place& matrix = lowering.places[node.inputs[0]];
  const SlotId pattern = lowering.places[node.inputs[1]].pattern;
  if (source.op == Op::product && matrix.pattern != pattern) {
    return {masked_product(lowering, source, pattern), pattern};
  }
  if (matrix.pattern != no_slot) return {values_on(lowering, pattern, matrix), pattern};

  const Emitter& emit = lowering.symbolic;
  const Coordinates at = entry_coordinates(emit, pattern);
  const SlotId position =
      emit.stored_indices((at.row + at.col * source.shape.rows).id, emit.extent(pattern),
                          Lowering::items(source.shape).count);
  return {Index{lowering.numeric, position}.pick(matrix.values), pattern};
}

}  // namespace lazysparse::detail
