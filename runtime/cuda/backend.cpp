#include "runtime/backend/backend.hpp"

#include <fmt/format.h>

#include <lazysparse/errors.hpp>

#include "runtime/cuda/factors/factor_kernels.hpp"
#include "runtime/cuda/open_gpu.hpp"
#include "runtime/cuda/qr/qr_kernels.hpp"
#include "runtime/cuda/rows/loop_condition.hpp"
#include "runtime/cuda/sparse_kernels.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// Or the first kernel would fail, when it is too late to fall back on the CPU.
void require_kernel_image(Gpu& gpu) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, loop_condition_kernel());
  if (status == cudaSuccess) return;
  if (is_sticky(status)) gpu.check(status, "cudaFuncGetAttributes");
  cudaGetLastError();
  throw DeviceError(fmt::format(
      "{0} ({1}) cannot run this build's kernels: {2}. Build with CMAKE_CUDA_ARCHITECTURES={3}, "
      "which must be 75 or more, or use the CPU.",
      gpu.location(), gpu.hardware(), cudaGetErrorString(status), gpu.architecture()));
}

}  // namespace

Backend make_backend(const CudaOptions& options) {
  const std::shared_ptr<Gpu> gpu = open_gpu(options);
  const QueueEntry entry(*gpu);
  require_kernel_image(*gpu);
  const auto pool = std::make_shared<Pool>(gpu, options.allocator);
  const auto libraries = std::make_shared<Libraries>(gpu, pool);
  return {gpu,
          pool,
          make_row_kernels(gpu, pool),
          make_sparse_kernels(libraries),
          make_factor_kernels(libraries),
          make_qr_kernels(libraries)};
}

}  // namespace lazysparse::detail::cuda
