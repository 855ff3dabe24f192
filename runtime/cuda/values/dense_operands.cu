#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/dense_operands.hpp"
#include "runtime/cuda/values/fields.cuh"

namespace lazysparse::detail::cuda {
namespace {

template <class T>
__global__ void sample_entries(T* values, PatternView<> pattern, const T* left, const T* right,
                               std::int64_t inner, int lanes) {
  for (Team team = Team::of(lanes); team.warp_is_below(pattern.entries); team.advance()) {
    const bool active = team.item < pattern.entries;
    T sum{};
    if (active) {
      const T* const row = left + row_of_entry(pattern, team.item);
      const T* const column = right + pattern.columns[team.item] * inner;
      for (std::int64_t k = team.lane; k < inner; k += lanes) {
        sum = sum + row[k * pattern.rows] * column[k];
      }
    }
    sum = sum_of_lanes(sum, lanes);
    if (active && team.lane == 0) values[team.item] = sum;
  }
}

template <class T>
__global__ void multiply_columns(T* y, std::int64_t size, PatternView<> pattern, const T* values,
                                 const T* x, std::int64_t x_rows, int lanes) {
  for (Team team = Team::of(lanes); team.warp_is_below(size); team.advance()) {
    const bool active = team.item < size;
    T sum{};
    if (active) {
      const std::int64_t row = team.item % pattern.rows;
      const T* const column = x + team.item / pattern.rows * x_rows;
      const std::int64_t end = pattern.offsets[row + 1];
      for (auto k = pattern.offsets[row] + team.lane; k < end; k += lanes) {
        sum = sum + values[k] * column[pattern.columns[k]];
      }
    }
    sum = sum_of_lanes(sum, lanes);
    if (active && team.lane == 0) y[team.item] = sum;
  }
}

}  // namespace

void sample_dense_product(Gpu& gpu, SparseRef product, ArrayRef left, ArrayRef right,
                          std::int64_t inner) {
  const int lanes = lanes_for(static_cast<double>(inner) / 8);
  with_field(product.values.element, [&]<class T>(T) {
    launch(gpu, sample_entries<T>, covering_grid(product.pattern.entries * lanes),
           static_cast<T*>(product.values.data), PatternView<>::of(product.pattern),
           static_cast<const T*>(left.data), static_cast<const T*>(right.data), inner, lanes);
  });
}

void repeatable_spmm(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x) {
  const int lanes = lanes_for(mean_row_length(matrix.pattern) / 4);
  with_field(y.element, [&]<class T>(T) {
    launch(gpu, multiply_columns<T>, covering_grid(y.size * lanes), static_cast<T*>(y.data), y.size,
           PatternView<>::of(matrix.pattern), static_cast<const T*>(matrix.values.data),
           static_cast<const T*>(x.data), matrix.pattern.cols, lanes);
  });
}

}  // namespace lazysparse::detail::cuda
