// A block works on a column. cuSOLVER's geqrf cannot pivot, which ranks and weighted rows need.
#include "runtime/backend/householder.hpp"
#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/device/row_products.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/sort_and_scan.hpp"
#include "runtime/cuda/qr/reflections.hpp"

namespace lazysparse::detail::cuda {
namespace {

using householder::Application;
using householder::Factoring;
using householder::Index;
using householder::Table;
using householder::with_double_field;

constexpr int largest_block = 1024;

struct Block {
  template <class F>
  __device__ void each(Index begin, Index end, const F& f) const {
    __syncthreads();
    for (Index i = begin + threadIdx.x; i < end; i += blockDim.x) f(i);
    __syncthreads();
  }

  template <class F>
  __device__ auto sum(Index begin, Index end, const F& f) const {
    using T = decltype(f(begin));
    T total{};
#pragma unroll 4
    for (Index i = begin + threadIdx.x; i < end; i += blockDim.x) total = total + f(i);
    return combine(total, T{}, [](T value) { return sum_over_lanes(value, warp_lanes); });
  }

  template <class F>
  __device__ double greatest(Index begin, Index end, const F& f) const {
    double most = -math::infinity();
    for (Index i = begin + threadIdx.x; i < end; i += blockDim.x) most = fmax(most, f(i));
    return combine(most, -math::infinity(), [](double value) {
      for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
        value = fmax(value, __shfl_xor_sync(whole_warp, value, distance));
      }
      return value;
    });
  }

  template <class T, class OverWarp>
  __device__ static T combine(T value, T neutral, const OverWarp& over_warp) {
    __shared__ T of_warps[warp_lanes];
    const unsigned lane = threadIdx.x % warp_lanes;
    value = over_warp(value);
    __syncthreads();
    if (lane == 0) of_warps[threadIdx.x / warp_lanes] = value;
    __syncthreads();
    return over_warp(lane < blockDim.x / warp_lanes ? of_warps[lane] : neutral);
  }
};

/// With about `share` of the `items` for each thread.
Grid blocks_for(Index count, Index items, Index share) {
  int threads = 2 * warp_lanes;
  while (threads < largest_block && threads * share < items) threads *= 2;
  return {count, threads};
}

/// Doubles that are not negative are ordered as their bits are.
template <class T>
__global__ void key_rows(SortKey* keys, std::int32_t* order, const T* matrix, Index rows,
                         Index cols) {
  for (Index i = thread_number(); i < rows; i += thread_count()) {
    keys[i] =
        ~static_cast<SortKey>(__double_as_longlong(householder::row_size(matrix, rows, cols, i)));
    order[i] = static_cast<std::int32_t>(i);
  }
}

template <class T>
__global__ void __launch_bounds__(largest_block)
    load_columns(Factoring<T> factoring, const T* matrix) {
  factoring.load(Block{}, matrix, blockIdx.x);
}

template <class T>
__global__ void __launch_bounds__(largest_block) choose_pivot(Factoring<T> factoring, Index k) {
  factoring.choose_pivot(Block{}, k);
}

template <class T>
__global__ void __launch_bounds__(largest_block) update_columns(Factoring<T> factoring, Index k) {
  factoring.update(Block{}, k, k + 1 + blockIdx.x);
}

template <class T>
__global__ void __launch_bounds__(largest_block) write_adjoint_rows(Table<T> table, T* result) {
  householder::write_adjoint_row(Block{}, table, result, blockIdx.x);
}

template <class T>
__global__ void __launch_bounds__(largest_block) apply_to_columns(Application<T> application) {
  application.run(Block{}, blockIdx.x);
}

template <class T>
void sort_rows(Resources on, const Table<T>& table, const T* matrix) {
  Buffer keys = on.allocate<SortKey>(table.rows);
  Buffer order = on.allocate<std::int32_t>(table.rows);
  launch(on.gpu, key_rows<T>, covering_grid(table.rows, 2 * warp_lanes), keys.data<SortKey>(),
         order.data<std::int32_t>(), matrix, table.rows, table.cols);
  sort_pairs(on, keys, order, table.rows, 64);
  on.gpu.copy(table.row_order, order.data(), table.rows * sizeof(std::int32_t));
}

template <class T>
Index run_factoring(Resources on, const Table<T>& table, const T* matrix, PivotLimit limit) {
  const Buffer squares = on.allocate<double>(table.cols);
  const Buffer progress = on.zeros<householder::Progress>(1);
  const Factoring<T> factoring{table, limit.tolerance, squares.data<double>(),
                               progress.data<householder::Progress>()};
  sort_rows(on, table, matrix);
  launch(on.gpu, load_columns<T>, blocks_for(table.cols, table.rows, 8), factoring, matrix);
  const Grid alone = blocks_for(1, std::max(table.rows, table.cols), 1);
  for (Index k = 0; k < limit.most_pivots; ++k) {
    launch(on.gpu, choose_pivot<T>, alone, factoring, k);
    if (k + 1 == table.cols) break;
    launch(on.gpu, update_columns<T>, blocks_for(table.cols - k - 1, table.rows - k, 6), factoring,
           k);
  }
  return on.read(factoring.progress).rank;
}

}  // namespace

std::shared_ptr<const Reflections> make_reflections(Resources on, ArrayRef matrix,
                                                    std::int64_t rows, std::int64_t cols,
                                                    PivotLimit limit) {
  auto factors = std::make_shared<Reflections>(on.pool, matrix.element, rows, cols);
  with_double_field(matrix.element, [&](auto type) {
    using T = decltype(type);
    factors->rank =
        run_factoring(on, Table<T>(*factors), static_cast<const T*>(matrix.data), limit);
  });
  return factors;
}

void write_adjoint_of_r(Resources on, ArrayRef result, const Reflections& factors) {
  with_double_field(result.element, [&](auto type) {
    using T = decltype(type);
    launch(on.gpu, write_adjoint_rows<T>, blocks_for(factors.rank, factors.cols, 8),
           Table<T>(factors), static_cast<T*>(result.data));
  });
}

void apply_reflections(Resources on, QrUse use, ArrayRef x, const Reflections& factors, ArrayRef b,
                       std::int64_t columns) {
  const Array work(on.pool, x.element, factors.rows * columns);
  with_double_field(x.element, [&](auto type) {
    using T = decltype(type);
    launch(on.gpu, apply_to_columns<T>, blocks_for(columns, factors.rows, 2),
           Application<T>(use, x, factors, b, columns, work));
  });
}

}  // namespace lazysparse::detail::cuda
