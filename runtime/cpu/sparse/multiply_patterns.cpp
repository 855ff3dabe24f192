// The pattern of a product, row by row.
#include "runtime/cpu/sparse/build_pattern.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"
#include "runtime/cpu/sparse/product_columns.hpp"
#include "runtime/cpu/sparse/sort_distinct.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Each row of a product is at least as long as the longest row that adds to it.
std::int64_t fewest_entries(const AnyCsr& left, std::int64_t rows, const AnyCsr& right) {
  std::int64_t total = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    const Range factors = left.entries_of(row);
    std::int64_t longest = 0;
    for (std::int64_t k = factors.begin; k < factors.end; ++k) {
      longest = std::max(longest, right.entries_of(left.columns[k]).size());
    }
    total += longest;
  }
  return total;
}

/// The count has to come before the allocation. So that it need not find the rows again, each chunk
/// keeps its first ones, as far as its share of `most_kept` columns goes.
template <class Finder>
std::shared_ptr<Pattern> build_product(const Team& team, Pool& pool, const RowChunks& chunks,
                                       const Finder& finder, const PatternProduct& factors) {
  const std::int64_t most_kept = factors.left.entries + factors.right.entries;
  using Column = typename Finder::Column;
  constexpr auto column_bytes = std::int64_t{sizeof(Column)};
  const std::int64_t share = std::min(most_kept, pool.room() / 8 / column_bytes) / chunks.count();
  const Buffer scratch = pool.allocate(share * chunks.count() * column_bytes);
  struct alignas(64) Kept {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    bool is_full = false;
  };
  std::vector<Kept> all_kept(chunks.count());

  const auto count_and_keep = [&](RowInChunk at) {
    const std::span columns = finder.columns_of(at.row, at.thread);
    Kept& kept = all_kept[at.chunk];
    kept.is_full |= kept.columns + std::ssize(columns) > share;
    if (!kept.is_full) {
      sort_distinct(columns, scratch.data<Column>() + at.chunk * share + kept.columns);
      kept.columns += std::ssize(columns);
      ++kept.rows;
    }
    return std::ssize(columns);
  };
  auto result =
      allocate_rows(team, pool, chunks, factors.right.cols, count_and_keep,
                    [&](std::int64_t entries) { factors.require_room(pool.queue(), entries); });

  const AnyCsr product = any_csr(*result);
  team.run(chunks.count(), chunks.work(), [&](std::int64_t chunk, int thread) {
    const Range rows = chunks[chunk];
    const Kept kept = all_kept[chunk];
    Column* const sorted = scratch.data<Column>() + chunk * share;
    std::int64_t entry = product.offsets[rows.begin];
    const auto append = [&](std::span<const Column> columns) {
      product.columns.copy_from(columns, entry);
      entry += std::ssize(columns);
    };
    append({sorted, sorted + kept.columns});
    for (std::int64_t row = rows.begin + kept.rows; row < rows.end; ++row) {
      const std::span columns = finder.columns_of(row, thread);
      if (std::ssize(columns) <= share) {
        sort_distinct(columns, sorted);
        append({sorted, columns.size()});
      } else {
        std::ranges::sort(columns);
        append(columns);
      }
    }
  });
  return result;
}

}  // namespace

std::shared_ptr<Pattern> HostSparseKernels::multiply(const PatternProduct& product) {
  const Pattern& left = product.left;
  const Pattern& right = product.right;
  const Summary& known = right.summary;
  const std::int64_t longest = known.exact ? known.longest_row : right.cols;
  if (saturating_product(left.rows, longest) >
      pool_->room() / (size_of(Element::i64) + product.value_bytes)) {
    product.require_room(pool_->queue(), fewest_entries(any_csr(left), left.rows, any_csr(right)));
  }
  const RowChunks chunks(any_csr(left), 4 * (1 + right.entries / (right.rows + 1)));
  const auto build_with = [&](const auto& finder) {
    return build_product(team_, *pool_, chunks, finder, product);
  };
  const auto build = [&]<class Indices>(Csr<Indices> a, Csr<Indices> b) {
    const int threads = team_.threads_for(chunks.work());
    // Marks are quicker, once they are cleared.
    if (right.cols <= chunks.work() / threads &&
        MarkedColumns<Indices>::bytes_for(right.cols, threads) <= pool_->room() / 8) {
      return build_with(MarkedColumns(*pool_, threads, a, b, right.cols));
    }
    return build_with(HashedColumns(team_, *pool_, chunks, a, b, right.cols));
  };
  return with_csr(build, left, right);
}

}  // namespace lazysparse::detail::cpu
