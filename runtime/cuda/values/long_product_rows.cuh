// Values of a sparse product, with a block for each long row. Its threads form a batch of products,
// sort them by the entry that they belong to, and add each entry's in their original order.
#pragma once

#include "runtime/cuda/values/product_operands.cuh"

namespace lazysparse::detail::cuda {

inline constexpr int batch_size = 512;

/// Bitonic sort of one key a thread. Thread k gets the k-th smallest, which `keys[k]` holds too.
__device__ inline std::uint64_t sort_batch(std::uint64_t* keys, std::uint64_t key) {
  const unsigned me = threadIdx.x;
#pragma unroll 1
  for (unsigned run = 2; run <= batch_size; run *= 2) {
#pragma unroll 1
    for (unsigned distance = run / 2; distance > 0; distance /= 2) {
      std::uint64_t other = 0;
      if (distance < warp_lanes) {
        other = __shfl_xor_sync(whole_warp, key, distance);
      } else {
        keys[me] = key;
        __syncthreads();
        other = keys[me ^ distance];
        __syncthreads();
      }
      const bool wants_smaller = ((me & run) == 0) == ((me & distance) == 0);
      if ((other < key) == wants_smaller) key = other;
    }
  }
  keys[me] = key;
  __syncthreads();
  return key;
}

/// Leaves in `sums[k]` the sum of the values of threads 0 to k.
__device__ inline void sum_batch_prefixes(std::int64_t* sums, std::int64_t value) {
  const unsigned me = threadIdx.x;
  sums[me] = value;
  __syncthreads();
#pragma unroll 1
  for (unsigned distance = 1; distance < batch_size; distance *= 2) {
    if (me >= distance) value += sums[me - distance];
    __syncthreads();
    sums[me] = value;
    __syncthreads();
  }
}

template <class T, class Matrix>
__device__ void multiply_long_row(const Matrix& product, const Matrix& left, const Matrix& right,
                                  std::int64_t row) {
  __shared__ std::int64_t products_through[batch_size];
  __shared__ std::int64_t right_ends[batch_size];
  __shared__ std::uint64_t keys[batch_size];
  __shared__ T terms[batch_size];
  const int me = static_cast<int>(threadIdx.x);
  const std::int64_t begin = product.offsets[row];
  const std::int64_t end = product.offsets[row + 1];
  const std::int64_t left_end = left.offsets[row + 1];
  for (auto j = begin + me; j < end; j += batch_size) product.values[j] = T{};

  for (std::int64_t first = left.offsets[row]; first < left_end; first += batch_size) {
    std::int64_t length = 0;
    if (first + me < left_end) {
      const std::int64_t inner = left.columns[first + me];
      right_ends[me] = right.offsets[inner + 1];
      length = right_ends[me] - right.offsets[inner];
    }
    sum_batch_prefixes(products_through, length);
    const std::int64_t products = products_through[batch_size - 1];

    for (std::int64_t done = 0; done < products; done += batch_size) {
      std::int64_t place = end;
      if (const std::int64_t number = done + me; number < products) {
        const int k = first_at_least(products_through, 0, batch_size, number + 1);
        const std::int64_t source = right_ends[k] - (products_through[k] - number);
        terms[me] = left.values[first + k] * right.values[source];
        const auto found = find_column(product.columns, begin, end - begin, right.columns[source]);
        if (found >= 0) place = found;
      }
      place = sort_batch(keys, place * batch_size + me) / batch_size;
      const auto is_mine = [&](int k) {
        return static_cast<std::int64_t>(keys[k] / batch_size) == place;
      };
      if (place != end && (me == 0 || !is_mine(me - 1))) {
        T sum = product.values[place];
        for (int k = me; k < batch_size && is_mine(k); ++k) sum = sum + terms[keys[k] % batch_size];
        product.values[place] = sum;
      }
      __syncthreads();
    }
    __syncthreads();
  }
}

/// Rows are dealt to the blocks in turn, since long ones tend to be neighbours.
template <class T>
__global__ void __launch_bounds__(batch_size)
    multiply_long_rows(MatrixView<T, AnyIndices> product, MatrixView<T, AnyIndices> left,
                       MatrixView<T, AnyIndices> right, LongRowLimits limits) {
  __shared__ std::int64_t long_rows[batch_size];
  __shared__ int found;
  for (std::int64_t first = blockIdx.x; first < product.rows; first += thread_count()) {
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    if (const auto row = first + std::int64_t{threadIdx.x} * gridDim.x; row < product.rows) {
      const std::int64_t length = product.offsets[row + 1] - product.offsets[row];
      if (length > 0 && limits.exceeded_by(left.offsets[row + 1] - left.offsets[row], length)) {
        long_rows[atomicAdd(&found, 1)] = row;
      }
    }
    __syncthreads();
    for (int k = 0; k < found; ++k) multiply_long_row<T>(product, left, right, long_rows[k]);
    __syncthreads();
  }
}

}  // namespace lazysparse::detail::cuda
