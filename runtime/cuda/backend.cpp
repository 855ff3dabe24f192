#include "runtime/backend/backend.hpp"

#include "runtime/cuda/open_gpu.hpp"
#include "runtime/cuda/sparse_kernels.hpp"

namespace lazysparse::detail::cuda {

Backend make_backend(const CudaOptions& options) {
  const std::shared_ptr<Gpu> gpu = open_gpu(options);
  const auto leave = [previous = gpu->enter()](Gpu* entered) { entered->leave(previous); };
  const std::unique_ptr<Gpu, decltype(leave)> scope(gpu.get(), leave);
  const auto pool = std::make_shared<Pool>(gpu);
  return {gpu, pool, make_row_kernels(gpu, pool), make_sparse_kernels(gpu, pool)};
}

}  // namespace lazysparse::detail::cuda
