#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/block.cuh"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/patterns/views.cuh"
#include "runtime/cuda/values/last_row.hpp"

namespace lazysparse::detail::cuda {
namespace {

template <class T>
__global__ void sum_last_row(T* y, PatternView<> pattern, const T* values, const T* x) {
  const std::int64_t row = pattern.rows - 1;
  const T sum = Block{}.sum(pattern.offsets[row], pattern.entries,
                            [&](std::int64_t k) { return values[k] * x[pattern.columns[k]]; });
  if (threadIdx.x == 0) y[row] = sum;
}

}  // namespace

void multiply_last_row(Gpu& gpu, ArrayRef y, SparseRef matrix, ArrayRef x) {
  with_field(y.element, [&]<class T>(T) {
    launch(gpu, sum_last_row<T>, Grid{.threads = 512}, static_cast<T*>(y.data),
           PatternView<>::of(matrix.pattern), static_cast<const T*>(matrix.values.data),
           static_cast<const T*>(x.data));
  });
}

}  // namespace lazysparse::detail::cuda
