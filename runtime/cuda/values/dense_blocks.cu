#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/values/dense_blocks.hpp"
#include "runtime/kernels/scalar_math.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// A larger matrix gets a block of threads, and a smaller one a single thread.
constexpr int largest_for_one_thread = 8;

template <class T>
__device__ void swap_items(T& a, T& b) {
  const T kept = a;
  a = b;
  b = kept;
}

/// A column-major matrix, and the place of this thread among those that share it.
template <class T>
struct SharedMatrix {
  __device__ T& at(std::int64_t row, std::int64_t column) const {
    return items[column * size + row];
  }
  __device__ void barrier() const {
    if (lanes > 1) __syncthreads();
  }

  __device__ int pivot_row(int k) const {
    int best = k;
    auto largest = math::apply<Function::abs>(at(k, k));
    for (int i = k + 1; i < size; ++i) {
      const auto magnitude = math::apply<Function::abs>(at(i, k));
      if (magnitude > largest) best = i, largest = magnitude;
    }
    return best;
  }

  /// Column k of the inverse takes the place of the column that it eliminates.
  __device__ void eliminate(int k, int chosen_row, T pivot) const {
    for (int j = lane; j < size; j += lanes) {
      swap_items(at(k, j), at(chosen_row, j));
      at(k, j) = (j == k ? math::convert<T>(1.0) : at(k, j)) / pivot;
    }
    barrier();
    // A warp runs down a column.
    const int row_lanes = min(lanes, warp_lanes);
    for (int j = lane / row_lanes; j < size; j += lanes / row_lanes) {
      for (int i = lane % row_lanes; i < size; i += row_lanes) {
        if (i != k && j != k) at(i, j) = at(i, j) - at(i, k) * at(k, j);
      }
    }
    barrier();
    for (int i = lane; i < size; i += lanes) {
      if (i != k) at(i, k) = -(at(i, k) * at(k, k));
    }
    barrier();
  }

  __device__ void invert(int* chosen_rows) const {
    for (int k = 0; k < size; ++k) {
      const int chosen_row = pivot_row(k);
      const T pivot = at(chosen_row, k);
      barrier();
      if (pivot == T{}) return fill_with_nan();
      if (lane == 0) chosen_rows[k] = chosen_row;
      eliminate(k, chosen_row, pivot);
    }
    for (int i = lane; i < size; i += lanes) {
      for (int k = size - 1; k >= 0; --k) swap_items(at(i, k), at(i, chosen_rows[k]));
    }
  }

  __device__ void fill_with_nan() const {
    const T not_a_number = math::convert<T>(math::Complex<double>{nan(""), nan("")});
    for (std::int64_t k = lane; k < std::int64_t{size} * size; k += lanes) items[k] = not_a_number;
  }

  T* items;
  int size;
  int lane;
  int lanes;
};

template <class T>
__global__ void invert_in_place(T* blocks, int* chosen_rows, std::int64_t count, int size,
                                int lanes) {
  for (Team team = Team::of(lanes); team.item < count; team.advance()) {
    const SharedMatrix<T> block{blocks + team.item * size * size, size, team.lane, lanes};
    block.invert(chosen_rows + team.item * size);
  }
}

template <class T>
__global__ void look_for_nan(int* found, const T* items, std::int64_t count) {
  for (auto k = thread_number(); k < count; k += thread_count()) {
    if (!(items[k] == items[k])) *found = 1;
  }
}

}  // namespace

void invert_each_block(Resources on, ArrayRef inverses, ArrayRef blocks, std::int64_t size) {
  if (blocks.size == 0) return;
  const std::int64_t count = blocks.size / (size * size);
  const Buffer chosen_rows = on.allocate<int>(count * size);
  on.gpu.copy(inverses.data, blocks.data, blocks.bytes());
  const int threads = size <= warp_lanes ? 64 : 256;
  const int lanes = size <= largest_for_one_thread ? 1 : threads;
  with_field(blocks.element, [&]<class T>(T) {
    launch(on.gpu, invert_in_place<T>, covering_grid(count * lanes, threads),
           static_cast<T*>(inverses.data), chosen_rows.data<int>(), count, static_cast<int>(size),
           lanes);
  });
}

void flag_nan(Gpu& gpu, int* found, ArrayRef array) {
  with_field(array.element, [&]<class T>(T) {
    launch(gpu, look_for_nan<T>, striding_grid(gpu, array.size), found,
           static_cast<const T*>(array.data), array.size);
  });
}

}  // namespace lazysparse::detail::cuda
