#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/values/popular_product.hpp"

namespace lazysparse::detail::cuda {
namespace {

template <class T>
struct RankedRows {
  __device__ T& operator[](int rank) const { return y[rows == nullptr ? rank : rows[rank]]; }

  T* y;
  const int* rows;
};

template <class T>
struct PopularProduct {
  RankedRows<T> result;
  T* carries;
  const T* values;
  const T* x;
  const unsigned* codes;
  const int* first_ranks;
  const int* popular_columns;
  int popular_count;
  int runs;
  int tiles_a_run;
  std::int64_t entries;
};

/// A lane's neighbouring entries. Unlike the codes, the values have no padding.
template <class T>
struct LaneEntries {
  __device__ __forceinline__ LaneEntries(const PopularProduct<T>& product, std::int64_t first) {
    const uint4 four = __ldcs(reinterpret_cast<const uint4*>(product.codes + first));
    memcpy(codes, &four, sizeof(codes));
    const T* const from = product.values + first;
    if (first + codes_a_lane <= product.entries &&
        reinterpret_cast<std::uintptr_t>(from) % sizeof(uint4) == 0) {
      uint4 words[sizeof(values) / sizeof(uint4)];
#pragma unroll
      for (unsigned k = 0; k < sizeof(values) / sizeof(uint4); ++k) {
        words[k] = __ldcs(reinterpret_cast<const uint4*>(from) + k);
      }
      memcpy(values, words, sizeof(values));
    } else {
#pragma unroll
      for (int k = 0; k < codes_a_lane; ++k)
        values[k] = first + k < product.entries ? from[k] : T{};
    }
  }

  unsigned codes[codes_a_lane];
  T values[codes_a_lane];
};

/// Stores the rows that end in a tile. The first of them has `rank`, and in lane 0 the sum `open`
/// from earlier tiles. Both are left for the next tile.
template <class T>
__device__ __forceinline__ void sum_tile(const PopularProduct<T>& product, const T* popular,
                                         const LaneEntries<T>& own, int& rank, T& open) {
  const int lane = threadIdx.x % warp_lanes;
  const unsigned lanes_before = (1U << lane) - 1;
  T right[codes_a_lane];
#pragma unroll
  for (int k = 0; k < codes_a_lane; ++k) {
    const unsigned place = own.codes[k] & (popular_bit - 1);
    right[k] = (own.codes[k] & popular_bit) != 0 ? popular[place] : product.x[place];
  }

  int first_rank = rank;
  unsigned lanes_with_ends = 0;
#pragma unroll
  for (int k = 0; k < codes_a_lane; ++k) {
    const unsigned ends = __ballot_sync(whole_warp, own.codes[k] & row_end_bit);
    lanes_with_ends |= ends;
    first_rank += __popc(ends & lanes_before);
    rank += __popc(ends);
  }

  // A lane's first row may have begun in those before it, so its `head` waits for their sums.
  int next_rank = first_rank;
  T head{};
  T sum = lane == 0 ? open : T{};
#pragma unroll
  for (int k = 0; k < codes_a_lane; ++k) {
    sum = multiply_add(own.values[k], right[k], sum);
    if ((own.codes[k] & row_end_bit) == 0) continue;
    if (next_rank == first_rank) {
      head = sum;
    } else {
      product.result[next_rank] = sum;
    }
    ++next_rank;
    sum = T{};
  }

  const int last_with_end = warp_lanes - 1 - __clz(lanes_with_ends & (lanes_before << 1 | 1));
  const int reach = lane - max(last_with_end, 0);
#pragma unroll
  for (int distance = 1; distance < warp_lanes; distance *= 2) {
    const T earlier = from_lane(sum, lane - distance);
    if (distance <= reach) sum = sum + earlier;
  }
  open = from_lane(sum, (lane + warp_lanes - 1) % warp_lanes);
  if (next_rank != first_rank) product.result[first_rank] = lane == 0 ? head : open + head;
}

template <class T>
__global__ void __launch_bounds__(popular_block_warps* warp_lanes, 1)
    sum_runs(const PopularProduct<T> product) {
  extern __shared__ uint4 popular_memory[];
  T* const popular = reinterpret_cast<T*>(popular_memory);
  for (int k = threadIdx.x; k < product.popular_count; k += blockDim.x) {
    popular[k] = product.x[product.popular_columns[k]];
  }
  __syncthreads();

  const int run = threadIdx.x / warp_lanes * gridDim.x + blockIdx.x;
  if (run >= product.runs) return;
  const int lane = threadIdx.x % warp_lanes;
  const std::int64_t run_length = std::int64_t{product.tiles_a_run} * codes_a_tile;
  const std::int64_t end = min((run + 1) * run_length, product.entries);
  int rank = product.first_ranks[run];
  T open{};
  for (std::int64_t tile = run * run_length; tile < end; tile += codes_a_tile) {
    sum_tile(product, popular, LaneEntries<T>(product, tile + lane * codes_a_lane), rank, open);
  }
  if (lane == 0) product.carries[run] = open;
}

/// A warp for each run. Of those that leave one row unfinished, the first adds all their sums.
template <class T>
__global__ void add_carries(const PopularProduct<T> product) {
  const Team team = Team::of(warp_lanes);
  const auto run = static_cast<int>(team.item);
  if (run >= product.runs) return;
  const int* const open_ranks = product.first_ranks + 1;
  const int rank = open_ranks[run];
  const bool is_past_the_rows = run == product.runs - 1;
  if (is_past_the_rows || (run > 0 && open_ranks[run - 1] == rank)) return;
  T sum{};
  for (int k = run + team.lane; k < product.runs && open_ranks[k] == rank; k += warp_lanes) {
    sum = sum + product.carries[k];
  }
  sum = sum_over_lanes(sum, warp_lanes);
  if (team.lane == 0) product.result[rank] = product.result[rank] + sum;
}

}  // namespace

void multiply_with_popular_columns(Resources on, ArrayRef y, const PopularColumns& popular,
                                   ArrayRef values, ArrayRef x) {
  const bool has_empty_rows = popular.rows.bytes() > 0;
  if (has_empty_rows) on.clear(y);
  with_field(y.element, [&]<class T>(T) {
    const PopularProduct<T> product{
        .result = {static_cast<T*>(y.data), has_empty_rows ? popular.rows.data<int>() : nullptr},
        .carries = popular.carries.data<T>(),
        .values = static_cast<const T*>(values.data),
        .x = static_cast<const T*>(x.data),
        .codes = popular.codes.data<unsigned>(),
        .first_ranks = popular.first_ranks.data<int>(),
        .popular_columns = popular.columns.data<int>(),
        .popular_count = popular.count,
        .runs = popular.runs,
        .tiles_a_run = popular.tiles_a_run,
        .entries = values.size};
    // Always the same, since other threads may launch the kernel for other matrices.
    on.gpu.check(cudaFuncSetAttribute(sum_runs<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      popular.room_bytes),
                 "cudaFuncSetAttribute");
    launch(on.gpu, sum_runs<T>,
           {std::min(on.gpu.multiprocessors(), popular.runs), popular_block_warps * warp_lanes,
            popular.count * size_of(y.element)},
           product);
    launch(on.gpu, add_carries<T>, covering_grid(std::int64_t{popular.runs} * warp_lanes), product);
  });
}

}  // namespace lazysparse::detail::cuda
