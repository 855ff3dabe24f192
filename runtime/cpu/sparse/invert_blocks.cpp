// Gauss-Jordan elimination in place. Blocks are small, so a library's set-up would dominate.
#include <limits>
#include <vector>

#include "runtime/cpu/csr.hpp"
#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"
#include "runtime/kernels/pivot_size.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// It eliminates by columns, which are contiguous. False if the block is singular.
template <class T>
bool invert(T* block, std::int64_t size, std::vector<std::int64_t>& pivots) {
  const auto column = [=](std::int64_t j) { return block + j * size; };
  for (std::int64_t k = 0; k < size; ++k) {
    std::int64_t best = k;
    for (std::int64_t j = k + 1; j < size; ++j) {
      if (pivot_size(column(j)[k]) > pivot_size(column(best)[k])) best = j;
    }
    pivots[k] = best;
    if (best != k) std::swap_ranges(column(k), column(k + 1), column(best));

    const T pivot = std::exchange(column(k)[k], math::convert<T>(1));
    if (pivot == T{}) return false;
    for (std::int64_t i = 0; i < size; ++i) column(k)[i] = column(k)[i] / pivot;
    for (std::int64_t j = 0; j < size; ++j) {
      if (j == k) continue;
      const T factor = -std::exchange(column(j)[k], T{});
      for (std::int64_t i = 0; i < size; ++i) {
        column(j)[i] = add_product(column(j)[i], factor, column(k)[i]);
      }
    }
  }
  for (std::int64_t k = size - 1; k >= 0; --k) {
    for (std::int64_t j = 0; j < size; ++j) std::swap(column(j)[k], column(j)[pivots[k]]);
  }
  return true;
}

}  // namespace

void HostSparseKernels::invert_blocks(ArrayRef inverses, ArrayRef blocks, std::int64_t size) {
  if (blocks.size == 0) return;
  const std::int64_t area = size * size;
  with_field(blocks.element, [&]<class T>(T) {
    const T not_a_number = math::convert<T>(std::numeric_limits<double>::quiet_NaN());
    team_.cover(blocks.size / area, blocks.size * size, [&](Range part) {
      std::vector<std::int64_t> pivots(size);
      for (std::int64_t k = part.begin; k < part.end; ++k) {
        T* inverse = items_of<T>(inverses) + k * area;
        std::copy_n(items_of<T>(blocks) + k * area, area, inverse);
        if (!invert(inverse, size, pivots)) std::fill_n(inverse, area, not_a_number);
      }
    });
  });
}

}  // namespace lazysparse::detail::cpu
