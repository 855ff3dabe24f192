// The values of a product of two sparse matrices: by a search, or from a list of its terms.
#include <algorithm>

#include "compiler/lowering/lowering.hpp"

namespace lazysparse::detail {
namespace {

/// One thread sums the terms of an entry.
constexpr std::int64_t most_listed_terms_an_entry = 4096;
/// Beyond this many terms for each entry of the three matrices, a search is about as quick.
double most_listed_terms_a_value(const Target& target) { return target.is_gpu() ? 8 : 1.25; }
constexpr std::int64_t bytes_a_term = 8;
constexpr std::int64_t share_of_memory = 16;

constexpr Choice listed_choice{"kernel", "a stored list of the product's terms",
                               "a search for each term",
                               "it repeats with new values, and the list fits"};

bool is_worth_listing(const Lowering& lowering, SlotId pattern, const Place& left,
                      const Place& right) {
  const Target& target = lowering.target;
  if (!target.repeated || target.lean || target.in_solver || target.deterministic ||
      target.vendor_only) {
    return false;
  }
  const Emitter& emit = lowering.numeric;
  const bool values_change = !emit.slot(left.values).steady || !emit.slot(right.values).steady;
  if (!values_change || !emit.slot(pattern).steady) return false;

  const Summary a = emit.slot(left.pattern).summary;
  const Summary b = emit.slot(right.pattern).summary;
  const std::int64_t most_terms = std::min(saturating_product(a.most_entries(), b.longest_row),
                                           saturating_product(b.most_entries(), a.longest_col));
  const double values = a.entries + b.entries + emit.slot(pattern).summary.entries;
  // Half of what 32 bits hold leaves kernels room to step past an end.
  return std::max({most_terms, a.most_entries(), b.most_entries(), a.rows, a.cols, b.cols}) <=
             narrow_index_limit / 2 &&
         most_terms <= target.memory_bytes / share_of_memory / bytes_a_term &&
         std::min(a.longest_row, b.longest_col) <= most_listed_terms_an_entry &&
         product_work(a, b) <= most_listed_terms_a_value(target) * values;
}

/// The terms can name the values that a transpose was made from, which spares transposing those.
Transposition origin_of(const Lowering& lowering, const Place& matrix) {
  const auto found = lowering.transpositions.find(matrix.values);
  return found == lowering.transpositions.end() ? Transposition{no_slot, matrix} : found->second;
}

}  // namespace

SlotId searched_product_values(const Lowering& lowering, SlotId pattern, const Place& left,
                               const Place& right, bool vendor) {
  const Emitter& emit = lowering.numeric;
  const In left_values{lowering.stored(left)};
  const In right_values{lowering.stored(right)};
  const Out values = emit.new_array(emit.slot(left.values).element, emit.extent(pattern));
  return emit.emit_one(MultiplyValues{
      values, {pattern}, {left.pattern}, left_values, {right.pattern}, right_values, vendor});
}

SlotId whole_product_values(const Lowering& lowering, SlotId pattern, const Place& left,
                            const Place& right) {
  if (!is_worth_listing(lowering, pattern, left, right))
    return searched_product_values(lowering, pattern, left, right, lowering.target.vendor_only);
  const Emitter& emit = lowering.numeric;
  const Transposition first = origin_of(lowering, left);
  const Transposition second = origin_of(lowering, right);
  const double count =
      product_work(emit.slot(left.pattern).summary, emit.slot(right.pattern).summary);
  const Out list = emit.new_opaque(
      Element::i32, 2 * static_cast<std::int64_t>(count) + emit.extent(pattern).count);
  const SlotId terms = lowering.symbolic.emit_one(
      ListTerms{
          list, {pattern}, {left.pattern}, {first.sources}, {right.pattern}, {second.sources}},
      &listed_choice);
  const In left_values{lowering.stored(first.of)};
  const In right_values{lowering.stored(second.of)};
  const Out values = emit.new_array(emit.slot(left.values).element, emit.extent(pattern));
  return emit.emit_one(SumTerms{values, {terms}, left_values, right_values});
}

}  // namespace lazysparse::detail
