// Integer arithmetic on slots, written as arithmetic.
#pragma once

#include <concepts>

#include "compiler/lowering/emitter.hpp"

namespace lazysparse::detail {

/// An integer or a mask for each row, and the emitter for what is computed from it.
struct Index {
  Emitter emitter;
  SlotId id;

  [[nodiscard]] SlotId slot_of(const Index& other) const { return other.id; }
  [[nodiscard]] SlotId slot_of(std::int64_t number) const { return emitter.constant(number); }

  template <class Other>
  [[nodiscard]] Index apply(Function function, const Other& other) const {
    return {emitter, emitter.map(function, {id, slot_of(other)})};
  }
  /// Leaves out the step where the other operand is the number that changes nothing.
  template <class Other>
  [[nodiscard]] Index apply(Function function, const Other& other, std::int64_t neutral) const {
    if constexpr (std::integral<Other>) {
      if (other == neutral) return *this;
    }
    return apply(function, other);
  }

  Index operator+(const auto& other) const { return apply(Function::add, other, 0); }
  Index operator-(const auto& other) const { return apply(Function::subtract, other, 0); }
  Index operator*(const auto& other) const { return apply(Function::multiply, other, 1); }
  Index operator/(const auto& other) const { return apply(Function::divide, other, 1); }
  Index operator%(const auto& other) const { return apply(Function::remainder, other); }
  Index operator&&(const Index& other) const { return apply(Function::logical_and, other); }
  Index operator<(const auto& other) const { return apply(Function::less, other); }
  Index operator<=(const auto& other) const { return apply(Function::less_equal, other); }
  Index operator>=(std::int64_t number) const { return Index{emitter, slot_of(number)} <= *this; }
  [[nodiscard]] Index equals(const auto& other) const { return apply(Function::equal, other); }

  /// Of a mask: `yes` where it holds, else `no`.
  [[nodiscard]] SlotId choose(SlotId yes, SlotId no) const {
    return emitter.map(Function::where, {id, yes, no});
  }
  /// The items of `array` at these positions, which are inside it unless it is in memory.
  [[nodiscard]] SlotId pick(SlotId array) const {
    const Slot source = emitter.slot(array);
    if (source.kind == SlotKind::scalar) return array;
    return emitter.look_up(Code::gather, {id}, emitter.stored(array, source.extent));
  }
  [[nodiscard]] Index pick_index(SlotId array) const { return {emitter, pick(array)}; }
  [[nodiscard]] Index in(const Emitter& other) const { return {other, id}; }
};

inline Index row_index(const Emitter& emitter, const Extent& rows) {
  return {emitter, emitter.row(rows)};
}

struct Coordinates {
  Index row;
  Index col;
};

/// Of each item of a column-major matrix.
inline Coordinates dense_coordinates(const Emitter& emitter, const Shape& shape) {
  const Index item = row_index(emitter, {saturating_product(shape.rows, shape.cols)});
  if (shape.cols == 1) return {item, {emitter, emitter.constant(0)}};
  return {item % shape.rows, item / shape.rows};
}

/// Of the entries of a pattern that `entry` names.
inline Coordinates entry_coordinates(const Index& entry, SlotId pattern) {
  const Emitter& emitter = entry.emitter;
  return {{emitter, emitter.look_up(Code::entry_row, {entry.id}, pattern)},
          {emitter, emitter.look_up(Code::entry_column, {entry.id}, pattern)}};
}

/// Of each entry of a pattern.
inline Coordinates entry_coordinates(const Emitter& emitter, SlotId pattern) {
  return entry_coordinates(row_index(emitter, emitter.extent(pattern)), pattern);
}

}  // namespace lazysparse::detail
