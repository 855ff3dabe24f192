#include <numeric>

#include "runtime/backend/aggregation.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {

Aggregates HostSparseKernels::aggregate(SparseRef magnitudes) {
  const auto run = [&](const AggregationRows& shared, AggregationPass pass) {
    team_.cover(shared.rows, magnitudes.pattern.entries, [&](Range rows) {
      const AggregationRows work = shared;  // which no store can alias
      for (auto row = static_cast<int>(rows.begin); row < rows.end; ++row) work.run(pass, row);
    });
  };
  return aggregate_by_passes(*pool_, magnitudes, run, [](std::int64_t* counts, std::int64_t size) {
    std::exclusive_scan(counts, counts + size, counts, std::int64_t{0});
    return counts[size - 1];
  });
}

}  // namespace lazysparse::detail::cpu
