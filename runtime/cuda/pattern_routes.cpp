#include "runtime/cuda/pattern_routes.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "compiler/routine_limits.hpp"
#include "runtime/cuda/patterns/count_columns.hpp"
#include "runtime/cuda/patterns/mark_columns.hpp"
#include "runtime/cuda/patterns/merge_rows.hpp"
#include "runtime/cuda/patterns/sort_columns.hpp"
#include "runtime/cuda/vendor/rearrange.hpp"
#include "runtime/cuda/vendor/spgemm.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// Room for the coordinates of `count` entries of a matrix that is shaped like `like`.
struct CoordinateList {
  CoordinateList(Pool& pool, const Pattern& like, std::int64_t count)
      : rows(pool, like.index, count),
        columns(pool, like.index, count),
        entries{like.rows, like.cols, rows.items, columns.items} {}

  Array rows;
  Array columns;
  Coordinates entries;
};

/// Null if no method has room.
std::shared_ptr<Pattern> multiply_by_spgemm(Cusparse& cusparse, const PatternProduct& factors,
                                            const ProductWork& work) {
  const auto& [left, right, value_bytes] = factors;
  const auto methods = spgemm_methods(left, right, work);
  if (methods.empty()) return nullptr;
  // It has no form without values. Positive ones cannot cancel, whatever it does with zeros.
  constexpr int bytes_of_three_quarters = 0x3f;
  const Array values(cusparse.pool, Element::f32, std::max(left.entries, right.entries));
  cusparse.fill(values.items.data, bytes_of_three_quarters, values.items.bytes());
  auto product =
      run_spgemm(cusparse, {left, values.items}, {right, values.items}, methods, value_bytes);
  return product ? std::move(product->pattern) : nullptr;
}

}  // namespace

MappedPattern compress_coordinates(Cusparse& cusparse, const Coordinates& entries) {
  require_indexable("sort", entries.count(), narrow_index_limit);
  if (entries.count() == 0 || entries.rows == 0 || entries.cols == 0) {
    return {cusparse.empty_pattern(entries.rows, entries.cols),
            cusparse.empty_pattern(0, entries.count())};
  }
  // One radix sort does the work of cuSPARSE's two, and spares loading it.
  const bool by_vendor = cusparse.gpu.target().vendor_only &&
                         std::max(entries.rows, entries.cols) <= narrow_index_limit;
  const Buffer order = by_vendor ? run_coosort(cusparse, entries) : sorted_order(cusparse, entries);
  return merge_duplicates(cusparse, entries, order);
}

MappedPattern transpose_pattern(Cusparse& cusparse, const Pattern& pattern) {
  if (pattern.entries == 0) {
    return {cusparse.empty_pattern(pattern.cols, pattern.rows), cusparse.empty_pattern(1, 0)};
  }
  require_indexable("transpose", pattern.entries, narrow_index_limit);
  auto sources = std::make_shared<Pattern>(cusparse.pool, 1, pattern.entries, pattern.entries);
  const std::array offsets{0, static_cast<int>(pattern.entries)};
  cusparse.gpu.upload(sources->offsets.data(), offsets.data(), sizeof(offsets));

  if (!pattern.is_wide()) {
    auto transposed =
        std::make_shared<Pattern>(cusparse.pool, pattern.cols, pattern.rows, pattern.entries);
    if (!cusparse.gpu.target().vendor_only && counting_is_quick(pattern.summary)) {
      transpose_by_counting(cusparse, *transposed, sources->columns.data<int>(), pattern);
    } else {
      transpose_by_sorting(cusparse, *transposed, sources->columns, pattern);
    }
    return {transposed, sources};
  }
  const CoordinateList list(cusparse.pool, pattern, pattern.entries);
  list_coordinates(cusparse, list.entries, 0, pattern);
  const MappedPattern sorted = compress_coordinates(
      cusparse, {pattern.cols, pattern.rows, list.columns.items, list.rows.items});
  sources->columns = std::move(sorted.sources->columns);
  return {sorted.pattern, sources};
}

std::shared_ptr<Pattern> unite_patterns(Cusparse& cusparse, const Pattern& left,
                                        const Pattern& right) {
  const std::int64_t count = left.entries + right.entries;
  require_indexable("add patterns", count, narrow_index_limit);
  if (!left.is_wide() && left.cols > 1 && left.entries > 0 && right.entries > 0) {
    return run_csrgeam(cusparse, left, right);
  }
  const CoordinateList list(cusparse.pool, left, count);
  list_coordinates(cusparse, list.entries, 0, left);
  list_coordinates(cusparse, list.entries, left.entries, right);
  return compress_coordinates(cusparse, list.entries).pattern;
}

std::shared_ptr<Pattern> multiply_patterns(Cusparse& cusparse, const PatternProduct& product) {
  const Pattern& left = product.left;
  const Pattern& right = product.right;
  const bool vendor_only = cusparse.gpu.target().vendor_only;
  if (!vendor_only && is_known_to_have_tiny_rows(left.summary, right.summary)) {
    return multiply_tiny_rows(cusparse, product);
  }
  const ProductWork work = measure_product(cusparse, left, right);
  if (work.products == 0) return cusparse.empty_pattern(left.rows, right.cols);
  product.require_room(cusparse.gpu, work.fewest_entries);
  const ProductRoute route =
      product_route(left.rows, right.cols, work, product.is_wide(), vendor_only);
  if (route == ProductRoute::marking) return multiply_by_marking(cusparse, product);
  if (route == ProductRoute::vendor) {
    if (auto pattern = multiply_by_spgemm(cusparse, product, work)) return pattern;
  }
  // Also the last resort: it runs out of memory only if the result itself does not fit.
  return multiply_by_merging(cusparse, product, work);
}

}  // namespace lazysparse::detail::cuda
