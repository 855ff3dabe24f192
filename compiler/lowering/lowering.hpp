// What the parts of lowering share. A sparse matrix becomes a pattern and an array of values, and
// what rearranges entries becomes index arithmetic, sorts and gathers.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "compiler/lowering/index.hpp"

namespace lazysparse::detail {

/// Entry k of a transpose is the entry of `of` that the column of entry k of `sources` names.
struct Transposition {
  SlotId sources;
  Place of;
};

struct Lowering {
  Lowering(const Graph& source, const Target& for_target) : graph(source), target(for_target) {}

  [[nodiscard]] const Shape& shape(NodeId id) const { return graph[id].shape; }
  [[nodiscard]] const Summary& summary(NodeId id) const { return graph.facts[id].summary; }
  [[nodiscard]] static Extent items(const Shape& shape) {
    return {saturating_product(shape.rows, shape.cols)};
  }

  /// The values of a node as an array in memory; a scalar stays as it is.
  [[nodiscard]] SlotId stored(NodeId id) const;
  [[nodiscard]] SlotId stored(const Place& sparse) const {
    return numeric.stored(sparse.values, numeric.extent(sparse.pattern));
  }
  /// As a value that can leave the plan: stored, and with an interned pattern.
  [[nodiscard]] Place exported(NodeId id) const;

  const Graph& graph;
  const Target& target;
  ProgramDraft draft;
  const Emitter symbolic{draft, Stage::symbolic};
  const Emitter numeric{draft, Stage::numeric};
  const Emitter apply{draft, Stage::apply};
  /// One for each node so far.
  std::vector<Place> places;
  /// The region of each loop's body, by the loop's number.
  std::unordered_map<std::int64_t, int> bodies;
  std::unordered_map<NodeId, std::vector<Place>> loop_results;
  /// Some of the patterns that a union is known to contain.
  std::unordered_map<SlotId, std::vector<SlotId>> members;
  /// By the slot of their values.
  mutable std::unordered_map<SlotId, Transposition> transpositions;
  /// What a dense matrix is the transpose of, by its slot and its number of rows.
  mutable std::map<std::pair<SlotId, std::int64_t>, SlotId> dense_origins;
};

// sparse_parts.cpp
[[nodiscard]] SlotId make_pattern(const Lowering& lowering, Summary summary, std::int64_t entries,
                                  SlotId offsets, SlotId columns);
[[nodiscard]] SlotId diagonal_pattern(const Lowering& lowering, std::int64_t size);
struct Sorted {
  SlotId pattern;
  SlotId sources;
};
/// A row equal to the row count drops its entry.
[[nodiscard]] Sorted sort_entries(const Lowering& lowering, const Summary& summary,
                                  const Coordinates& at, const Extent& count);
/// For each entry, the position that it came from, where no two were merged.
[[nodiscard]] Index source_of_entries(const Emitter& emitter, const Sorted& sorted);
/// The matrix with `values` at coordinates that are all different.
[[nodiscard]] Place rearrange(const Lowering& lowering, const Summary& summary,
                              const Coordinates& at, const Extent& count, SlotId values);
/// The coordinates, with those outside the mask marked for dropping.
[[nodiscard]] Coordinates only_where(const Index& keep, const Coordinates& at, std::int64_t rows);
/// The matrix's values at the coordinates, and 0 where it stores none.
[[nodiscard]] SlotId values_at(const Emitter& emitter, const Place& matrix, const Coordinates& at,
                               const Extent& count);
[[nodiscard]] SlotId values_on(const Lowering& lowering, SlotId pattern, const Place& matrix);
[[nodiscard]] Place transposed(const Lowering& lowering, const Place& matrix);

// dense_structure.cpp
[[nodiscard]] SlotId transposed(const Lowering& lowering, SlotId dense, const Shape& shape);
[[nodiscard]] SlotId lower_dense_structure(const Lowering& lowering, NodeId id);

// sparse_structure.cpp
[[nodiscard]] Place lower_sparse_structure(const Lowering& lowering, NodeId id);

// elementwise.cpp
[[nodiscard]] Place lower_map(Lowering& lowering, NodeId id);
[[nodiscard]] SlotId lower_reduction(const Lowering& lowering, NodeId id);

// products.cpp
[[nodiscard]] Place lower_product(const Lowering& lowering, NodeId id);
[[nodiscard]] Place lower_masked(const Lowering& lowering, NodeId id);

// sparse_product_values.cpp
/// On any pattern of the product's shape, unless `vendor`.
[[nodiscard]] SlotId searched_product_values(const Lowering& lowering, SlotId pattern,
                                             const Place& left, const Place& right, bool vendor);
/// On the product's own pattern.
[[nodiscard]] SlotId whole_product_values(const Lowering& lowering, SlotId pattern,
                                          const Place& left, const Place& right);

// matrix_vector.cpp
[[nodiscard]] SlotId multiply_vector(const Lowering& lowering, const Place& matrix, SlotId x);

// control.cpp
[[nodiscard]] Place lower_loop_variable(Lowering& lowering, NodeId id);
void lower_loop(Lowering& lowering, NodeId id);
[[nodiscard]] SlotId lower_solve(const Lowering& lowering, NodeId id);
[[nodiscard]] SlotId lower_triangular_solve(const Lowering& lowering, NodeId id);

}  // namespace lazysparse::detail
