// Operations that rearrange entries into a vector or a dense matrix.
#include <algorithm>
#include <stdexcept>

#include "compiler/lowering/lowering.hpp"

namespace lazysparse::detail {
namespace {

/// The entries of a vector, a dense or a sparse matrix at coordinates inside it.
SlotId entries_at(const Lowering& lowering, NodeId source, const Coordinates& at,
                  const Extent& count) {
  const Place& place = lowering.places[source];
  if (place.pattern != no_slot) return values_at(lowering.apply, place, at, count);
  const Shape& shape = lowering.shape(source);
  const Index row = at.row.in(lowering.apply);
  if (shape.cols == 1) return row.pick(place.values);
  return (row + at.col.in(lowering.apply) * shape.rows).pick(place.values);
}

/// A column number that is computed cannot be checked on the host, so a wrong one must show.
SlotId nan_unless_column(const Index& column, const Shape& matrix, SlotId values) {
  const Emitter& emit = column.emitter;
  const SlotId zero = emit.constant(0, Element::f64);
  const SlotId nan =
      emit.map(Function::cast, matrix.element, {emit.map(Function::divide, {zero, zero})});
  const Index not_negative = column >= 0;
  return (not_negative && column < matrix.cols).choose(values, nan);
}

SlotId lower_stack(const Lowering& lowering, const GraphNode& node) {
  const bool interleaved = node.attributes[0] == 0 && node.shape.cols != 1;
  std::vector<SlotId> parts;
  for (const NodeId input : node.inputs) {
    const Shape& shape = lowering.shape(input);
    const SlotId values = lowering.places[input].values;
    parts.push_back(lowering.apply.stored(
        interleaved ? transposed(lowering, values, shape) : values, Lowering::items(shape)));
  }
  const SlotId all = lowering.apply.concatenate(parts);
  return interleaved ? transposed(lowering, all, node.shape.transposed()) : all;
}

/// A sum over each row of the matrix that has a 1 at (indices[k], k): no atomics, a fixed order.
SlotId lower_scatter(const Lowering& lowering, const GraphNode& node) {
  const Extent count{lowering.shape(node.inputs[0]).rows};
  const Summary summary =
      even_summary(node.shape.rows, count.count, static_cast<double>(count.count), count.count, 1);
  const Index rows{lowering.symbolic, lowering.places[node.inputs[1]].values};
  const Sorted sorted =
      sort_entries(lowering, summary, {rows, row_index(lowering.symbolic, count)}, count);
  return lowering.apply.row_product(Code::product, node.shape.element, {node.shape.rows},
                                    {{sorted.pattern}, {}, {lowering.stored(node.inputs[0])}});
}

}  // namespace

SlotId transposed(const Lowering& lowering, SlotId dense, const Shape& shape) {
  if (shape.rows == 1 || shape.cols == 1) return dense;
  const auto origin = lowering.dense_origins.find({dense, shape.rows});
  if (origin != lowering.dense_origins.end()) return origin->second;
  const Coordinates at = dense_coordinates(lowering.apply, shape.transposed());
  const SlotId turned = (at.col + at.row * shape.rows).pick(dense);
  lowering.dense_origins.try_emplace({turned, shape.cols}, dense);
  return turned;
}

SlotId lower_dense_structure(const Lowering& lowering, NodeId id) {
  const GraphNode& node = lowering.graph[id];
  const Emitter& emit = lowering.apply;
  const auto values = [&](std::size_t k) { return lowering.places[node.inputs[k]].values; };
  const auto& [first, second, third, fourth] = node.attributes;
  const NodeId source = node.inputs[0];
  const Extent count = Lowering::items(node.shape);
  const Coordinates at = dense_coordinates(emit, node.shape);

  switch (node.op) {
    case Op::transpose: return transposed(lowering, values(0), lowering.shape(source));
    case Op::stack: return lower_stack(lowering, node);
    case Op::scatter: return lower_scatter(lowering, node);
    case Op::gather: return Index{emit, values(1)}.pick(values(0));
    case Op::dense: return entries_at(lowering, source, at, count);
    case Op::diagonal: {
      const Index k = row_index(lowering.symbolic, count);
      const Index row = k + std::max<std::int64_t>(-first, 0);
      return entries_at(lowering, source, {row, k + std::max<std::int64_t>(first, 0)}, count);
    }
    case Op::band: {
      const Index offset = at.col - at.row;
      const Index above_least = offset >= first;
      const Index inside = above_least && offset <= second;
      return inside.choose(values(0), emit.constant(0, node.shape.element));
    }
    case Op::slice: {
      const Index row = at.row * second + first;
      return entries_at(lowering, source, {row, at.col * fourth + third}, count);
    }
    case Op::permute: {
      const Index row = at.row.pick_index(values(1));
      return entries_at(lowering, source, {row, at.col.pick_index(values(2))}, count);
    }
    case Op::col: {
      const Index column{emit, values(1)};
      return nan_unless_column(column, lowering.shape(source),
                               entries_at(lowering, source, {at.row, column}, count));
    }
    case Op::with_col: {
      const Index column{emit, values(1)};
      const SlotId replacement = at.row.pick(values(2));
      return nan_unless_column(column, node.shape,
                               at.col.equals(column).choose(replacement, values(0)));
    }
    default: throw std::logic_error("lazysparse: no dense lowering for this operation");
  }
}

}  // namespace lazysparse::detail
