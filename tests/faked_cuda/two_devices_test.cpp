// The caller's current device, on a machine with two GPUs that the linker puts in place of CUDA's.
// They hold memory and run no kernels.
#include <doctest/doctest.h>

#include <cstdlib>
#include <cstring>
#include <lazysparse/lazysparse.hpp>
#include <set>

#include "tests/support/in_place_of.hpp"

namespace lazysparse::test {
namespace {

struct Machine {
  int current = 0;
  /// Those that were current in a call that depends on it.
  std::set<int> used;
  int blocks = 0;
  cudaError_t finding_kernels = cudaSuccess;
};

Machine& machine() {
  static Machine only;
  return only;
}

cudaError_t use_current() {
  machine().used.insert(machine().current);
  return cudaSuccess;
}

}  // namespace

IN_PLACE_OF(cudaGetDeviceCount, (int* count)) {
  *count = 2;
  return cudaSuccess;
}
IN_PLACE_OF(cudaGetDeviceProperties, (cudaDeviceProp * properties, int /*device*/)) {
  properties->totalGlobalMem = 1 << 20;
  return cudaSuccess;
}
IN_PLACE_OF(cudaInitDevice, (int, unsigned, unsigned)) { return cudaSuccess; }
IN_PLACE_OF(cudaGetDevice, (int* device)) {
  *device = machine().current;
  return cudaSuccess;
}
IN_PLACE_OF(cudaSetDevice, (int device)) {
  machine().current = device;
  return cudaSuccess;
}
IN_PLACE_OF(cudaFuncGetAttributes, (cudaFuncAttributes*, const void*)) {
  use_current();
  return machine().finding_kernels;
}
IN_PLACE_OF(cudaStreamCreateWithFlags, (cudaStream_t*, unsigned)) { return use_current(); }
IN_PLACE_OF(cudaStreamSynchronize, (cudaStream_t)) { return use_current(); }
IN_PLACE_OF(cudaStreamDestroy, (cudaStream_t)) { return use_current(); }
IN_PLACE_OF(cudaMalloc, (void** block, std::size_t bytes)) {
  *block = std::aligned_alloc(256, bytes);
  ++machine().blocks;
  return use_current();
}
IN_PLACE_OF(cudaFree, (void* block)) {
  std::free(block);
  --machine().blocks;
  return use_current();
}
IN_PLACE_OF(cudaMemcpyAsync,
            (void* to, const void* from, std::size_t bytes, cudaMemcpyKind, cudaStream_t)) {
  std::memcpy(to, from, bytes);
  return use_current();
}

TEST_CASE("a context works on its own device, and leaves the caller's current") {
  for (const int callers : {0, 1}) {
    CAPTURE(callers);
    const int chosen = 1 - callers;
    machine() = {.current = callers, .used = {}};
    const std::vector<double> items{1, 2, 3};
    {
      Vector<double> outliving;
      {
        const Context context = Context::cuda({.device = chosen});
        CHECK(machine().current == callers);
        outliving = Vector<double>(items, {.context = context});
        CHECK(machine().current == callers);
        const std::vector<double> too_many(1 << 20);
        CHECK_THROWS_AS(Vector<double>(too_many, {.context = context}), OutOfMemory);
        CHECK(machine().current == callers);
        context.synchronize();
        context.clear_caches();
        CHECK(machine().current == callers);
      }
      CHECK(outliving.to_host() == items);
      CHECK(machine().current == callers);
      CHECK(machine().blocks == 1);
    }
    CHECK(machine().current == callers);
    CHECK(machine().blocks == 0);
    CHECK(machine().used == std::set{chosen});
  }
}

TEST_CASE("a GPU that refuses the kernels blames the build only if that is the cause") {
  machine() = {.used = {}, .finding_kernels = cudaErrorNoKernelImageForDevice};
  CHECK_THROWS_WITH_AS(static_cast<void>(Context::cuda()),
                       doctest::Contains("CMAKE_CUDA_ARCHITECTURES"), DeviceError);
  machine().finding_kernels = cudaErrorIllegalAddress;
  CHECK_THROWS_WITH_AS(static_cast<void>(Context::cuda()), doctest::Contains("any earlier kernel"),
                       DeviceError);
  machine() = {};
}

}  // namespace lazysparse::test
