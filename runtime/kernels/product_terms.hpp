// Lists the terms of each entry of a sparse product. Both back ends run this code.
#pragma once

#include "runtime/kernels/sorted_search.hpp"

namespace lazysparse::detail {

/// Where the two factors of a term are among their matrices' values.
struct alignas(8) TermPlaces {
  int left;
  int right;
};

struct ListedFactor {
  [[nodiscard]] LAZYSPARSE_PORTABLE int place_of(int entry) const {
    return sources == nullptr ? entry : sources[entry];
  }

  const int* offsets;
  const int* columns;
  /// Of a transpose: for each entry, its place in the matrix that was transposed. Otherwise null.
  const int* sources;
};

/// One pass counts the terms of each entry in `cursors`. Once those hold where each entry's terms
/// start, a second pass writes `terms`, in the order of the left row.
struct TermLister {
  /// The `lanes` threads that share a row all call this. `meet()` returns once each has called it.
  template <class Meet>
  LAZYSPARSE_PORTABLE void visit_row(int row, int lane, int lanes, const Meet& meet) const {
    for (int k = left.offsets[row]; k < left.offsets[row + 1]; ++k) {
      const int first = right.offsets[left.columns[k]];
      const int length = right.offsets[left.columns[k] + 1] - first;
      for (int j = lane; j < length; j += lanes) {
        const int entry =
            first_at_least(columns, offsets[row], offsets[row + 1], right.columns[first + j]);
        const int term = cursors[entry]++;
        if (terms != nullptr) terms[term] = {left.place_of(k), right.place_of(first + j)};
      }
      meet();
    }
  }

  ListedFactor left;
  ListedFactor right;
  /// The product's pattern.
  const int* offsets;
  const int* columns;
  int* cursors;
  TermPlaces* terms;
};

}  // namespace lazysparse::detail
