#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/listed_terms.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int summing_threads = 256;
constexpr int terms_a_thread = 4;
constexpr int sums_a_thread = 2;
constexpr int terms_a_round = summing_threads * terms_a_thread;

__global__ void visit_terms(TermLister lister, std::int64_t rows, int lanes) {
  const int first_lane = threadIdx.x % warp_lanes & -lanes;
  const unsigned of_team = whole_warp >> (warp_lanes - lanes) << first_lane;
  for (Team team = Team::of(lanes); team.item < rows; team.advance()) {
    lister.visit_row(static_cast<int>(team.item), team.lane, lanes,
                     [of_team] { __syncwarp(of_team); });
  }
}

/// A block takes `tile` entries. Its threads share out their terms evenly, and pass the products
/// through shared memory to the thread that has the entry.
template <class T>
__global__ void __launch_bounds__(summing_threads)
    sum_tiles(T* values, unsigned entries, unsigned tile, const int* __restrict__ offsets,
              const TermPlaces* __restrict__ terms, const T* __restrict__ left,
              const T* __restrict__ right) {
  __shared__ alignas(T) char memory[terms_a_round * sizeof(T)];
  T* const products = reinterpret_cast<T*>(memory);
  const unsigned first = blockIdx.x * tile;
  const unsigned last = min(first + tile, entries);
  const unsigned end = offsets[last];
  unsigned starts[sums_a_thread] = {};
  unsigned ends[sums_a_thread] = {};
  T sums[sums_a_thread] = {};
#pragma unroll
  for (int j = 0; j < sums_a_thread; ++j) {
    const unsigned entry = first + j * summing_threads + threadIdx.x;
    if (entry < last) starts[j] = offsets[entry], ends[j] = offsets[entry + 1];
  }

  for (unsigned round = offsets[first]; round < end; round += terms_a_round) {
    int2 places[terms_a_thread];
#pragma unroll
    for (int j = 0; j < terms_a_thread; ++j) {
      const unsigned term = min(round + j * summing_threads + threadIdx.x, end - 1);
      places[j] = __ldcs(reinterpret_cast<const int2*>(terms + term));
    }
#pragma unroll
    for (int j = 0; j < terms_a_thread; ++j) {
      products[j * summing_threads + threadIdx.x] = left[places[j].x] * right[places[j].y];
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < sums_a_thread; ++j) {
      const unsigned stop = min(ends[j], round + terms_a_round);
#pragma unroll 1
      for (; starts[j] < stop; ++starts[j]) sums[j] = sums[j] + products[starts[j] - round];
    }
    __syncthreads();
  }

#pragma unroll
  for (int j = 0; j < sums_a_thread; ++j) {
    const unsigned entry = first + j * summing_threads + threadIdx.x;
    if (entry < last) values[entry] = sums[j];
  }
}

}  // namespace

OpaquePtr list_product_terms(Resources on, const Pattern& product, const FactorPattern& left,
                             const FactorPattern& right) {
  auto list = std::make_shared<TermList>(on.pool, product);
  const int lanes = lanes_for(mean_row_length(right.pattern));
  const auto pass = [&] {
    launch(on.gpu, visit_terms, covering_grid(product.rows * lanes),
           list->lister(product, left, right), product.rows, lanes);
  };
  int* const offsets = list->offsets.data<int>();
  const std::int64_t items = product.entries + 2;
  on.fill(offsets, 0, items * std::int64_t{sizeof(int)});
  pass();
  sum_prefixes(on, offsets, items);
  list->make_room(on.pool, on.read(offsets + items - 1));
  pass();
  return list;
}

void sum_listed_terms(Gpu& gpu, ArrayRef values, const TermList& list, ArrayRef left,
                      ArrayRef right) {
  if (values.size == 0) return;
  // A little less than a round, so that few tiles need a second one.
  const std::int64_t tile = std::clamp<std::int64_t>(
      terms_a_round * 15 / 16 * values.size / list.count, 1, summing_threads * sums_a_thread);
  with_field(values.element, [&]<class T>(T) {
    launch(gpu, sum_tiles<T>, {divide_up(values.size, tile), summing_threads},
           static_cast<T*>(values.data), static_cast<unsigned>(values.size),
           static_cast<unsigned>(tile), list.offsets.data<int>(), list.terms.data<TermPlaces>(),
           static_cast<const T*>(left.data), static_cast<const T*>(right.data));
  });
}

}  // namespace lazysparse::detail::cuda
