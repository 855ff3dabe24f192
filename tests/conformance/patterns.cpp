#include "tests/conformance/patterns.hpp"

#include <algorithm>

#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

Triplets with_row_lengths(Index rows, Index cols, Index reach,
                          const std::function<Index(Index)>& length_of) {
  Generator random(24, false);
  Triplets a{rows, cols};
  for (Index i = 0; i < rows; ++i) {
    const Index first = std::max<Index>(std::min(i, cols - 1) - reach, 0);
    const Index end = std::min(i + reach + 1, cols);
    for (Index k = length_of(i); k > 0; --k) add_entry(a, i, first + random.below(end - first), 1);
  }
  return a;
}

}  // namespace

Triplets scattered(Index rows, Index cols, Index per_row, Index reach) {
  return with_row_lengths(rows, cols, reach, [=](Index /*i*/) { return per_row; });
}

Triplets uneven(Index size, Index longest) {
  Generator random(25, false);
  return with_row_lengths(size, size, size, [&](Index /*i*/) { return 1 + random.below(longest); });
}

Triplets power_law(Index size) {
  constexpr Index prime = 7919;  // spreads the long rows
  return with_row_lengths(size, size, size,
                          [=](Index i) { return 1 + size / 2 / (1 + i * prime % size); });
}

Triplets one_long_row(Index size) {
  Triplets a{size + 1, size};
  for (Index j = 0; j < size; ++j) {
    add_entry(a, 0, j, 1);
    add_entry(a, j + 1, j, 1);
  }
  return a;
}

Triplets mostly_empty(Index size) {
  return with_row_lengths(size, size, 50, [=](Index i) {
    const bool in_gap = i < 100 || i >= size - 100 || (i > size / 3 && i < size / 2);
    return in_gap || i % 7 == 0 ? 0 : 4;
  });
}

}  // namespace lazysparse::test
