// Tridiagonal solves, with the columns shared among the threads.
#include "runtime/backend/band_factors.hpp"
#include "runtime/cpu/csr.hpp"
#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/sparse/host_sparse_kernels.hpp"

namespace lazysparse::detail::cpu {

OpaquePtr HostSparseKernels::factor_tridiagonal(ArrayRef bands) {
  const std::int64_t size = bands.size / 3;
  auto factors = std::make_shared<BandFactors>(*pool_, bands.element, size);
  with_field(bands.element, [&]<class T>(T) {
    const T* left = items_of<T>(bands);
    factors->view<T>().eliminate({left, left + size, left + 2 * size});
  });
  return factors;
}

void HostSparseKernels::solve_tridiagonal(ArrayRef x, const Opaque& factors, ArrayRef b) {
  with_field(x.element, [&]<class T>(T) {
    const BandRows<T> rows = static_cast<const BandFactors&>(factors).view<T>();
    const std::int64_t columns = x.size / rows.size;
    team_.run(columns, columns > 1 ? 4 * x.size : 0, [&](std::int64_t column, int) {
      rows.substitute(items_of<T>(x) + column * rows.size, items_of<T>(b) + column * rows.size);
    });
  });
}

}  // namespace lazysparse::detail::cpu
