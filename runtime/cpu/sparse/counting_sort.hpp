// A stable, threaded sort of positions by small keys.
#pragma once

#include "runtime/cpu/csr.hpp"

namespace lazysparse::detail::cpu {

class CountingSort {
 public:
  /// Counts the keys, and writes where each bucket starts to `offsets`, then where the last ends.
  /// Positions whose key is not below `buckets` are left out.
  CountingSort(Team team, Pool& pool, ArrayRef keys, std::int64_t buckets, AnyIndices offsets);

  /// Calls make_placer(positions) for each part of the positions, and then what that returned with
  /// each position in turn and its place in the sorted order. Only once.
  template <class MakePlacer>
  void place(const MakePlacer& make_placer) {
    team_.run(parts_, keys_.size, [&](std::int64_t part, int) {
      auto placer = make_placer(positions_of(part));
      advance_cursors(part, placer);
    });
  }

 private:
  [[nodiscard]] Range positions_of(std::int64_t part) const {
    return even_part(keys_.size, parts_, part);
  }

  template <class Visitor>
  void advance_cursors(std::int64_t part, Visitor&& visit) {
    const AnyIndices keys(keys_);
    const AnyIndices cursors(cursors_.items);
    const Range positions = positions_of(part);
    const std::int64_t buckets = buckets_;
    for (std::int64_t position = positions.begin; position < positions.end; ++position) {
      const std::int64_t key = keys[position];
      if (key < 0 || key >= buckets) continue;
      const std::int64_t cursor = cursors[part * buckets + key];
      cursors.set(part * buckets + key, cursor + 1);
      visit(position, cursor);
    }
  }

  Team team_;
  ArrayRef keys_;
  std::int64_t buckets_;
  std::int64_t parts_;
  /// For each part and bucket.
  Array cursors_;
};

}  // namespace lazysparse::detail::cpu
