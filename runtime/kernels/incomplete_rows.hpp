// ILU(0), row by row and in place. Both back ends run this code.
#pragma once

#include "runtime/kernels/complex_math.hpp"
#include "runtime/kernels/sorted_search.hpp"

namespace lazysparse::detail {

template <class T>
struct IncompleteRows {
  /// The `crew.lanes` threads that share a row all call this. `crew.wait_for(r)` returns once row r
  /// is final, and `crew.meet()` once each of them has come that far.
  template <class Crew>
  LAZYSPARSE_PORTABLE void eliminate(int row, const Crew& crew) const {
    const int end = offsets[row + 1];
    for (int k = offsets[row]; k < diagonal[row]; ++k) {
      const int above = columns[k];
      const int pivot = diagonal[above];
      const int above_end = offsets[above + 1];
      crew.wait_for(above);
      const T factor = values[k] / values[pivot];
      crew.meet();
      if (crew.lane == 0) values[k] = factor;

      // It walks the shorter row and searches the other, so that one full row is not walked by all.
      const bool walks_own = end - k < above_end - pivot;
      const int first = walks_own ? k + 1 : pivot + 1;
      const long long count = (walks_own ? end : above_end) - first;
      for (long long step = crew.lane; step < count; step += crew.lanes) {
        const int walked = first + static_cast<int>(step);
        const int found = walks_own ? find_sorted(columns, pivot + 1, above_end, columns[walked])
                                    : find_sorted(columns, k + 1, end, columns[walked]);
        if (found < 0) continue;
        T& own = values[walks_own ? walked : found];
        own = own - factor * values[walks_own ? found : walked];
      }
      crew.meet();
    }
  }

  const int* offsets;
  const int* columns;
  const int* diagonal;
  T* values;
};

}  // namespace lazysparse::detail
