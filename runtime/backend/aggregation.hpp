// SparseKernels::aggregate for any back end.
#pragma once

#include <utility>

#include "runtime/backend/sparse_kernels.hpp"
#include "runtime/kernels/aggregation_passes.hpp"

namespace lazysparse::detail {

/// `run(work, pass)` queues a pass over all rows. `sum(counts, size)` replaces each count by the
/// sum of those before it, and gives the last.
template <class Run, class Sum>
Aggregates aggregate_by_passes(Pool& pool, SparseRef magnitudes, const Run& run, const Sum& sum) {
  using Pass = AggregationPass;
  using Rows = AggregationRows;
  const Pattern& pattern = magnitudes.pattern;
  const std::int64_t n = pattern.rows;
  const auto array = [&](std::int64_t size, std::int64_t item_bytes) {
    return pool.allocate(size * item_bytes);
  };
  const Buffer largest = array(n, sizeof(double));
  const Buffer links = array(pattern.entries, sizeof(Rows::Link));
  const Buffer ranks = array(2 * n, sizeof(Rows::Rank));
  const Buffer indices = array(2 * n, sizeof(int));
  const Buffer counts = array(2 * (n + 1), sizeof(std::int64_t));
  Rows work{.rows = static_cast<int>(n),
            .offsets = pattern.offsets.data<int>(),
            .columns = pattern.columns.data<int>(),
            .magnitudes = static_cast<const double*>(magnitudes.values.data),
            .longest_listed_row = static_cast<int>(std::min(n, 32 + 4 * pattern.entries / n)),
            .largest = largest.data<double>(),
            .links = links.data<Rows::Link>(),
            .ranks = ranks.data<Rows::Rank>(),
            .nearby = ranks.data<Rows::Rank>() + n,
            .parents = indices.data<int>(),
            .aggregates = indices.data<int>() + n,
            .counts = counts.data<std::int64_t>(),
            .root_numbers = nullptr,
            .listed_offsets = nullptr,
            .listed_columns = nullptr};

  const auto count = [&](Pass pass) {
    run(work, pass);
    return sum(work.counts, n + 1);
  };
  const auto list = [&](Pass pass, std::int64_t cols, std::int64_t entries) {
    auto listed = std::make_shared<Pattern>(pool, n, cols, entries);
    work.listed_offsets = listed->offsets.data<int>();
    work.listed_columns = listed->columns.data<int>();
    run(work, pass);
    return listed;
  };

  Aggregates result;
  run(work, Pass::measure);
  if (const std::int64_t strong = count(Pass::link); strong < pattern.entries) {
    result.strong = list(Pass::list_strong, n, strong);
  }
  constexpr int rounds_between_waits = 4;
  do {
    for (int round = 0; round < rounds_between_waits; ++round) {
      run(work, Pass::spread);
      run(work, Pass::decide);
    }
  } while (count(Pass::count_undecided) > 0);
  run(work, Pass::spread);

  const std::int64_t roots = count(Pass::choose_parent);
  work.root_numbers = std::exchange(work.counts, work.counts + n + 1);
  result.members = list(Pass::list_members, roots, count(Pass::find_aggregate));
  return result;
}

}  // namespace lazysparse::detail
