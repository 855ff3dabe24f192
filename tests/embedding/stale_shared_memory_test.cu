// A kernel finds in shared memory what the one before it left. No result may depend on that.
#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <lazysparse/lazysparse.hpp>

#include "tests/support/context.hpp"

namespace lazysparse::test {
namespace {

__global__ void leave_in_shared_memory(int number, int count) {
  extern __shared__ volatile int words[];
  for (int k = threadIdx.x; k < count; k += blockDim.x) words[k] = number;
  __nanosleep(3000);  // so that the blocks spread over all multiprocessors
}

void fill_shared_memory(int number) {
  cudaDeviceProp device{};
  REQUIRE(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  const int bytes = static_cast<int>(device.sharedMemPerBlockOptin);
  REQUIRE(cudaFuncSetAttribute(leave_in_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               bytes) == cudaSuccess);
  leave_in_shared_memory<<<2 * device.multiProcessorCount, 512, bytes>>>(number, bytes / 4);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

TEST_CASE_TEMPLATE("the last row of A * x ignores what is left in shared memory", T, float, double,
                   std::complex<double>) {
  for (const int length : {3, 200}) {
    constexpr int rows = 32;
    const int entries = rows * length;
    std::vector<int> offsets(rows + 1);
    std::vector<int> columns(entries);
    for (int row = 0; row <= rows; ++row) offsets[row] = row * length;
    for (int k = 0; k < entries; ++k) columns[k] = k % length;

    // Numbers near the count of entries pass for the end of a row.
    for (int number = entries - 2; number < entries + 4; ++number) {
      CAPTURE(number);
      const ContextScope scope(fresh_context());
      const auto A =
          Sparse<T>::from_csr(rows, length, offsets, columns, std::vector<T>(entries, 1));
      const Vector<T> x(std::vector<T>(length, 1));
      Vector<T> y = A * x;
      Context::current().synchronize();
      fill_shared_memory(number);
      y = A * x;
      CHECK((y.to_host() == std::vector<T>(rows, T(static_cast<float>(length)))));
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
