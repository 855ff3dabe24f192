// Element-wise functions and reductions.
#include <algorithm>

#include "compiler/lowering/lowering.hpp"

namespace lazysparse::detail {
namespace {

bool contains(Lowering& lowering, SlotId whole, SlotId part) {
  const auto& known = lowering.members[whole];
  return whole == part || std::ranges::find(known, part) != known.end();
}

SlotId unite(Lowering& lowering, SlotId left, SlotId right) {
  if (contains(lowering, left, right)) return left;
  if (contains(lowering, right, left)) return right;
  const Emitter& emit = lowering.symbolic;
  const Summary summary = union_summary(emit.slot(left).summary, emit.slot(right).summary);
  const SlotId both = emit.emit_one(UnitePatterns{emit.new_pattern(summary), {left}, {right}});

  constexpr std::size_t most_remembered = 16;  // so that a long sum plans in linear time
  std::vector<SlotId> members{right, left};
  for (const SlotId part : {left, right}) {
    for (const SlotId member : lowering.members[part]) {
      if (members.size() < most_remembered) members.push_back(member);
    }
  }
  lowering.members[both] = std::move(members);
  return both;
}

SlotId intersect(Lowering& lowering, SlotId left, SlotId right, const Summary& summary) {
  if (contains(lowering, left, right)) return right;
  if (contains(lowering, right, left)) return left;
  const Emitter& emit = lowering.symbolic;
  const Coordinates at = entry_coordinates(emit, left);
  const Index entry{emit, emit.look_up(Code::find, {at.row.id, at.col.id}, right)};
  return sort_entries(lowering, summary, only_where(entry >= 0, at, summary.rows),
                      emit.extent(left))
      .pattern;
}

}  // namespace

Place lower_map(Lowering& lowering, NodeId id) {
  const GraphNode& node = lowering.graph[id];
  SlotId pattern = no_slot;
  for (const NodeId input : node.inputs) {
    const SlotId next = lowering.places[input].pattern;
    if (next == no_slot) continue;
    if (pattern == no_slot) {
      pattern = next;
    } else if (node.is(Function::multiply)) {
      pattern = intersect(lowering, pattern, next, lowering.summary(id));
    } else {
      pattern = unite(lowering, pattern, next);
    }
  }

  std::vector<SlotId> arguments;
  for (const NodeId input : node.inputs) {
    const Place& place = lowering.places[input];
    arguments.push_back(place.pattern == no_slot ? place.values
                                                 : values_on(lowering, pattern, place));
  }
  const Emitter& emit = pattern == no_slot ? lowering.apply : lowering.numeric;
  return {emit.map(node.function(), node.shape.element, arguments), pattern};
}

SlotId lower_reduction(const Lowering& lowering, NodeId id) {
  const GraphNode& node = lowering.graph[id];
  const Emitter& emit = lowering.apply;
  const Place& operand = lowering.places[node.inputs[0]];
  const Extent all = Lowering::items(lowering.shape(node.inputs[0]));
  const bool is_sparse = operand.pattern != no_slot;
  const Reduction reduction = node.reduction();
  const SlotId result = emit.reduce(reduction, node.shape.element, operand.values,
                                    is_sparse ? emit.extent(operand.pattern) : all);
  if (!is_sparse || reduction == Reduction::sum || reduction == Reduction::norm) return result;

  const Index stored{emit, emit.look_up(Code::entry_count, {}, operand.pattern)};
  const SlotId with_zeros = emit.map(reduction == Reduction::min ? Function::min : Function::max,
                                     {result, emit.constant(0, node.shape.element)});
  return (stored < all.count).choose(with_zeros, result);
}

}  // namespace lazysparse::detail
