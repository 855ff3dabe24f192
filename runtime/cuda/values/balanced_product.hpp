// A sparse matrix times a vector, on the arrays as they are stored. Each warp takes an equal run of
// the entries and row ends, so that neither long nor empty rows hold it up.
#pragma once

#include <memory>

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

struct BalancedRuns final : Opaque {
  [[nodiscard]] std::int64_t bytes() const override { return starts.bytes() + carries.bytes(); }

  std::int64_t count = 0;
  /// The first row and entry of each run, and then the end of the matrix.
  Buffer starts;
  /// Scratch: each run's sum for the row that it leaves unfinished. Empty if no row can be cut.
  Buffer carries;
};

[[nodiscard]] std::shared_ptr<BalancedRuns> balance_runs(Resources on, const Pattern& pattern,
                                                         Element element);

/// The order of its sums depends on the pattern alone.
void multiply_in_runs(Gpu& gpu, ArrayRef y, const BalancedRuns& runs, SparseRef matrix, ArrayRef x);

}  // namespace lazysparse::detail::cuda
