#include <cmath>

#include "compiler/routine_limits.hpp"
#include "runtime/cuda/values/long_product_rows.cuh"
#include "runtime/cuda/values/multiply_values.hpp"
#include "runtime/cuda/values/short_product_rows.cuh"

namespace lazysparse::detail::cuda {
namespace {

constexpr int short_row_threads = 128;
/// With the largest elements and indices, a block then stays within 48 KiB of shared memory.
constexpr int most_slots_a_lane = 15;

/// It depends on sizes alone, so that the same operands always give the same bits.
struct Sharing {
  Sharing(const Pattern& product, const Pattern& left, const Pattern& right) {
    const double length = mean_row_length(product);
    // Enough lanes to take a row of `right` in two steps, and to hold the row in shared memory.
    lanes = lanes_for(std::max({2.0, 0.6 * std::min(mean_row_length(right), length), length / 12}));
    // Lanes that the device has to spare shorten the longest rows.
    const std::int64_t spare = threads_of_a_device / 4 / product.rows;
    lanes = std::max(lanes, lanes_for(as_double(spare)));
    // An odd count spreads the teams over the banks of shared memory.
    slots = static_cast<int>(std::min(1.5 * length + 4, 1.0 * most_slots_a_lane * lanes)) | 1;
    // A team takes its row of `left` an entry at a time. The others hide that only if there are
    // enough of them to fill the device several times.
    const std::int64_t steps = 16 * left.entries * lanes / threads_of_a_device;
    const std::int64_t usual = std::llround(3 * mean_row_length(left));
    limits = {.left = std::clamp<std::int64_t>(std::max(steps, usual), 32, 512),
              .product = 256 * lanes};
  }

  int lanes;
  int slots;
  LongRowLimits limits;
};

template <class T, class Indices>
void launch_short_rows(Gpu& gpu, SparseRef product, SparseRef left, SparseRef right,
                       const Sharing& sharing) {
  using Matrix = MatrixView<T, Indices>;
  Grid grid = covering_grid(product.pattern.rows * sharing.lanes, short_row_threads);
  grid.shared_bytes =
      grid.threads / sharing.lanes * sharing.slots * (sizeof(T) + sizeof(typename Indices::Index));
  launch(gpu, multiply_short_rows<T, Indices>, grid, Matrix::of(product), Matrix::of(left),
         Matrix::of(right), sharing.limits, sharing.lanes, sharing.slots);
}

std::int64_t bound_on_row_length(const Pattern& pattern) {
  const std::int64_t known = pattern.summary.longest_row;
  return known > 0 ? known : std::min(pattern.cols, pattern.entries);
}

}  // namespace

void multiply_on_pattern(Gpu& gpu, SparseRef product, SparseRef left, SparseRef right) {
  if (product.pattern.entries == 0) return;
  Sharing sharing(product.pattern, left.pattern, right.pattern);
  const bool has_long_rows = sharing.limits.exceeded_by(bound_on_row_length(left.pattern),
                                                        bound_on_row_length(product.pattern));
  // No row may be left to a kernel that does not run.
  if (!has_long_rows) sharing.limits = {left.pattern.cols, product.pattern.cols};
  const bool wide = product.pattern.is_wide() || left.pattern.is_wide() || right.pattern.is_wide();
  with_field(product.values.element, [&]<class T>(T) {
    if (wide) {
      launch_short_rows<T, AnyIndices>(gpu, product, left, right, sharing);
    } else {
      launch_short_rows<T, NarrowIndices>(gpu, product, left, right, sharing);
    }
    if (!has_long_rows) return;
    using Matrix = MatrixView<T, AnyIndices>;
    const Grid grid{std::min<std::int64_t>(product.pattern.rows, 16 * gpu.multiprocessors()),
                    batch_size};
    launch(gpu, multiply_long_rows<T>, grid, Matrix::of(product), Matrix::of(left),
           Matrix::of(right), sharing.limits);
  });
}

}  // namespace lazysparse::detail::cuda
