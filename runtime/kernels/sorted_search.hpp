// Binary search in anything with a subscript, for code that also runs on a GPU.
#pragma once

#include "runtime/kernels/numbers.hpp"

namespace lazysparse::detail {

/// The first place in [begin, end) where `sorted` is at least `value`, or else `end`.
template <class Sorted, class Index, class Value>
LAZYSPARSE_PORTABLE Index first_at_least(Sorted sorted, Index begin, Index end, Value value) {
  while (begin < end) {
    const Index middle = begin + ((end - begin) >> 1);
    if (sorted[middle] < value) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

/// The place of `value` in [begin, end), or -1.
template <class Sorted, class Index, class Value>
LAZYSPARSE_PORTABLE Index find_sorted(Sorted sorted, Index begin, Index end, Value value) {
  const Index place = first_at_least(sorted, begin, end, value);
  return place < end && sorted[place] == value ? place : -1;
}

}  // namespace lazysparse::detail
