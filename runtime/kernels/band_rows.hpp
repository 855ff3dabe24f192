// Gaussian elimination of a tridiagonal matrix, with row exchanges. They add a second band to U.
// Both back ends run this code.
#pragma once

#include "runtime/kernels/pivot_size.hpp"
#include "runtime/kernels/scalar_math.hpp"

namespace lazysparse::detail {

/// Each has an item for every row. The first of `left` and the last of `right` are zero.
template <class T>
struct Bands {
  const T* left;
  const T* middle;
  const T* right;
};

/// A row of U, divided by its pivot, and the multiple of the row that left the one below.
template <class T>
struct BandRow {
  T multiplier;
  T inverse_pivot;
  T next;
  T after_next;
};

template <class T>
struct BandRows {
  LAZYSPARSE_PORTABLE void eliminate(Bands<T> bands) const {
    struct Entries {
      T first;
      T second;
      T third;
    };
    const T one = math::convert<T>(1);
    Entries rest{bands.middle[0], bands.right[0], {}};
    for (long long k = 0; k + 1 < size; ++k) {
      const Entries fresh{bands.left[k + 1], bands.middle[k + 1], bands.right[k + 1]};
      const bool exchanges = pivot_size(fresh.first) > pivot_size(rest.first);
      const Entries pivot = exchanges ? fresh : rest;
      const Entries below = exchanges ? rest : fresh;
      const T multiplier = below.first / pivot.first;
      const T inverse = one / pivot.first;
      exchanged[k] = exchanges;
      rows[k] = {multiplier, inverse, pivot.second * inverse, pivot.third * inverse};
      rest = {below.second - multiplier * pivot.second, below.third - multiplier * pivot.third, {}};
    }
    rows[size - 1] = {{}, one / rest.first, {}, {}};
    exchanged[size - 1] = false;
  }

  /// For one column.
  LAZYSPARSE_PORTABLE void substitute(T* x, const T* b) const {
    T rest = b[0];
    for (long long k = 0; k + 1 < size; ++k) {
      const T fresh = b[k + 1];
      const T pivot = exchanged[k] ? fresh : rest;
      const T below = exchanged[k] ? rest : fresh;
      rest = below - rows[k].multiplier * pivot;
      x[k] = pivot;
    }
    x[size - 1] = rest;

    T next{};
    T after_next{};
    for (long long k = size - 1; k >= 0; --k) {
      const BandRow<T>& row = rows[k];
      const T unknown = x[k] * row.inverse_pivot - row.after_next * after_next - row.next * next;
      x[k] = unknown;
      after_next = next;
      next = unknown;
    }
  }

  BandRow<T>* rows;
  /// Whether the row below gave the pivot.
  bool* exchanged;
  long long size;
};

}  // namespace lazysparse::detail
