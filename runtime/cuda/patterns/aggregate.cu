#include "runtime/backend/aggregation.hpp"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/aggregate.hpp"
#include "runtime/cuda/patterns/sort_and_scan.hpp"

namespace lazysparse::detail::cuda {
namespace {

__global__ void run_aggregation_pass(AggregationRows work, AggregationPass pass) {
  for (auto row = thread_number(); row < work.rows; row += thread_count()) {
    work.run(pass, static_cast<int>(row));
  }
}

}  // namespace

Aggregates aggregate_rows(Resources on, SparseRef magnitudes) {
  const auto run = [&](const AggregationRows& work, AggregationPass pass) {
    launch(on.gpu, run_aggregation_pass, covering_grid(work.rows), work, pass);
  };
  return aggregate_by_passes(on.pool, magnitudes, run,
                             [&](std::int64_t* counts, std::int64_t size) {
                               sum_prefixes(on, counts, size);
                               return on.read(counts + size - 1);
                             });
}

}  // namespace lazysparse::detail::cuda
