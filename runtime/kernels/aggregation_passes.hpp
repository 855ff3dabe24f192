// What aggregation does for one row, shared by the back ends so that they agree. Within a pass no
// row reads what another writes, so the order of rows is no matter.
#pragma once

#include <cstdint>

#include "runtime/kernels/numbers.hpp"

namespace lazysparse::detail {

enum class AggregationPass : unsigned char {
  measure,
  link,
  list_strong,
  spread,
  decide,
  count_undecided,
  choose_parent,
  find_aggregate,
  list_members,
};

/// Roots are a maximal set of rows that are more than two mutual links apart (Bell, Dalton and
/// Olson, 2012). Every other row points to a parent, and joins the root that this leads to.
struct AggregationRows {
  enum class Link : unsigned char { weak, strong, mutual };
  using Rank = std::uint32_t;

  static constexpr Rank ruled_out = 0;
  static constexpr Rank root = 0xffffffff;
  static constexpr int none = -1;
  /// An entry is strong if it is at least this share of the largest beside the diagonal.
  static constexpr double strong_share = 0.2;
  /// Smoothing alone solves a row whose other entries add up to less than this share of the
  /// diagonal.
  static constexpr double negligible_share = 0.1;
  /// Parents lead to ever larger entries, so only a matrix that is not symmetric has cycles.
  static constexpr int most_ancestors = 32;

  LAZYSPARSE_PORTABLE void run(AggregationPass pass, int row) const {
    switch (pass) {
      case AggregationPass::measure: return measure(row);
      case AggregationPass::link: return link(row);
      case AggregationPass::list_strong: return list_strong(row);
      case AggregationPass::spread: return spread(row);
      case AggregationPass::decide: return decide(row);
      case AggregationPass::count_undecided: return tally(row, is_undecided(row) ? 1 : 0);
      case AggregationPass::choose_parent: return choose_parent(row);
      case AggregationPass::find_aggregate: return find_aggregate(row);
      case AggregationPass::list_members: return list_members(row);
    }
  }

  int rows;
  const int* offsets;
  const int* columns;
  const double* magnitudes;
  /// A longer row is a hub, which would tie all the aggregates around it to each other.
  int longest_listed_row;

  /// Zero for a row that joins no aggregate.
  double* largest;
  Link* links;
  Rank* ranks;
  /// The highest rank within one mutual link.
  Rank* nearby;
  int* parents;
  int* aggregates;
  /// rows + 1 each. A pass writes counts, and later ones find the sums of those before each row.
  std::int64_t* counts;
  const std::int64_t* root_numbers;
  /// The pattern that is being listed.
  int* listed_offsets;
  int* listed_columns;

 private:
  /// Scattered, and different for each row, since every step can be undone.
  LAZYSPARSE_PORTABLE static Rank first_rank(int row) {
    constexpr Rank low_bits = 0x7fffffff;
    Rank bits = (static_cast<Rank>(row) * 0x9E3779B1U) & low_bits;
    bits = ((bits ^ (bits >> 15)) * 0x85EBCA6BU) & low_bits;
    return (bits ^ (bits >> 13)) + 1;
  }
  LAZYSPARSE_PORTABLE bool is_undecided(int row) const {
    return ranks[row] != root && ranks[row] != ruled_out;
  }
  LAZYSPARSE_PORTABLE void tally(int row, int count) const {
    counts[row] = count;
    if (row == 0) counts[rows] = 0;
  }
  /// Gives the place of the row's first entry.
  LAZYSPARSE_PORTABLE int begin_listing(int row) const {
    if (row == 0) listed_offsets[rows] = static_cast<int>(counts[rows]);
    return listed_offsets[row] = static_cast<int>(counts[row]);
  }
  LAZYSPARSE_PORTABLE bool is_listed(int row, int entry) const {
    const bool is_hub = offsets[row + 1] - offsets[row] > longest_listed_row;
    return columns[entry] == row || (links[entry] != Link::weak && !is_hub);
  }
  LAZYSPARSE_PORTABLE Rank highest_around(int row, const Rank* of) const {
    Rank highest = of[row];
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      const Rank rank = links[k] == Link::mutual ? of[columns[k]] : ruled_out;
      highest = rank > highest ? rank : highest;
    }
    return highest;
  }

  LAZYSPARSE_PORTABLE void measure(int row) const {
    double diagonal = 0;
    double sum = 0;
    double most = 0;
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (columns[k] == row) {
        diagonal = magnitudes[k];
      } else {
        sum += magnitudes[k];
        most = magnitudes[k] > most ? magnitudes[k] : most;
      }
    }
    largest[row] = sum < negligible_share * diagonal ? 0 : most;
  }

  /// Counts the entries that list_strong lists.
  LAZYSPARSE_PORTABLE void link(int row) const {
    int listed = 0;
    bool may_be_root = false;
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      const auto is_strong_for = [&](int end) {
        return largest[end] > 0 && magnitudes[k] >= strong_share * largest[end];
      };
      const bool is_strong = columns[k] != row && is_strong_for(row);
      links[k] = !is_strong ? Link::weak : is_strong_for(columns[k]) ? Link::mutual : Link::strong;
      may_be_root = may_be_root || links[k] == Link::mutual;
      listed += is_listed(row, k) ? 1 : 0;
    }
    ranks[row] = may_be_root ? first_rank(row) : ruled_out;
    nearby[row] = ranks[row];
    tally(row, listed);
  }

  LAZYSPARSE_PORTABLE void list_strong(int row) const {
    int place = begin_listing(row);
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (is_listed(row, k)) listed_columns[place++] = columns[k];
    }
  }

  LAZYSPARSE_PORTABLE void spread(int row) const {
    if (nearby[row] != root && nearby[row] != ruled_out) nearby[row] = highest_around(row, ranks);
  }

  LAZYSPARSE_PORTABLE void decide(int row) const {
    if (!is_undecided(row)) return;
    const Rank highest = highest_around(row, nearby);
    if (highest == root) ranks[row] = ruled_out;
    if (highest == ranks[row]) ranks[row] = root;
  }

  /// The strongest of the neighbours that are nearest to a root. Counts the roots.
  LAZYSPARSE_PORTABLE void choose_parent(int row) const {
    int parent = none;
    int best_nearness = 0;
    double strongest = 0;
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (links[k] == Link::weak) continue;
      const int other = columns[k];
      const int nearness = links[k] != Link::mutual ? 0
                           : ranks[other] == root   ? 2
                           : nearby[other] == root  ? 1
                                                    : 0;
      if (nearness > best_nearness || (nearness == best_nearness && magnitudes[k] > strongest)) {
        parent = other;
        best_nearness = nearness;
        strongest = magnitudes[k];
      }
    }
    parents[row] = parent;
    tally(row, ranks[row] == root ? 1 : 0);
  }

  /// Counts the rows that have one.
  LAZYSPARSE_PORTABLE void find_aggregate(int row) const {
    int ancestor = row;
    for (int steps = 0; ancestor != none && ranks[ancestor] != root; ++steps) {
      ancestor = steps < most_ancestors ? parents[ancestor] : none;
    }
    aggregates[row] = ancestor == none ? none : static_cast<int>(root_numbers[ancestor]);
    tally(row, ancestor == none ? 0 : 1);
  }

  LAZYSPARSE_PORTABLE void list_members(int row) const {
    const int place = begin_listing(row);
    if (aggregates[row] != none) listed_columns[place] = aggregates[row];
  }
};

}  // namespace lazysparse::detail
