#include "runtime/backend/band_factors.hpp"
#include "runtime/backend/with_field.hpp"
#include "runtime/cuda/launch.cuh"
#include "runtime/cuda/values/band_columns.hpp"

namespace lazysparse::detail::cuda {
namespace {

template <class T>
__global__ void eliminate_bands(BandRows<T> factors, Bands<T> bands) {
  factors.eliminate(bands);
}

template <class T>
__global__ void substitute_band_columns(T* x, BandRows<T> factors, const T* b,
                                        std::int64_t columns) {
  for (std::int64_t column = thread_number(); column < columns; column += thread_count())
    factors.substitute(x + column * factors.size, b + column * factors.size);
}

}  // namespace

void solve_band_columns(Resources on, ArrayRef x, const KeptBands& bands, ArrayRef b) {
  const std::int64_t columns = x.size / bands.size();
  const BandFactors factors(on.pool, x.element, bands.size());
  with_field(x.element, [&]<class T>(T) {
    launch(on.gpu, eliminate_bands<T>, {.threads = 1}, factors.view<T>(),
           Bands<T>{bands.left.buffer.data<T>(), bands.middle.buffer.data<T>(),
                    bands.right.buffer.data<T>()});
    // Small blocks spread few columns over more multiprocessors.
    launch(on.gpu, substitute_band_columns<T>, covering_grid(columns, warp_lanes),
           static_cast<T*>(x.data), factors.view<T>(), static_cast<const T*>(b.data), columns);
  });
}

}  // namespace lazysparse::detail::cuda
