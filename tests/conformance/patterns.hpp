// Large patterns, one for each way in which a back end may store or split a matrix.
#pragma once

#include "tests/conformance/triplets.hpp"

namespace lazysparse::test {

/// `per_row` entries anywhere within `reach` of the diagonal.
Triplets scattered(Index rows, Index cols, Index per_row, Index reach);
/// Row lengths from 1 to `longest`, in no order.
Triplets uneven(Index size, Index longest);
/// Row lengths that fall off as 1 / rank, as in a web graph.
Triplets power_law(Index size);
/// A diagonal, under a first row that is full.
Triplets one_long_row(Index size);
/// Rows that are empty at both ends, in long runs and singly.
Triplets mostly_empty(Index size);

}  // namespace lazysparse::test
