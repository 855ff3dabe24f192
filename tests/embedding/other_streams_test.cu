// The library beside work of the application's that does not end until the test lets it.
#include <cuda_runtime.h>

#include "tests/embedding/chain.hpp"

namespace lazysparse::test {
namespace {

/// It gives up after about 20 seconds, so that a wait for the whole device fails and does not hang.
__global__ void wait_for_release(const volatile int* is_released) {
  for (int k = 0; k < 20'000 && *is_released == 0; ++k) __nanosleep(1'000'000);
}

class BusyStream {
 public:
  BusyStream() {
    REQUIRE(cudaMallocHost(&is_released_, sizeof(int)) == cudaSuccess);
    REQUIRE(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking) == cudaSuccess);
    *is_released_ = 0;
    wait_for_release<<<1, 1, 0, stream_>>>(is_released_);
  }
  BusyStream(const BusyStream&) = delete;
  BusyStream& operator=(const BusyStream&) = delete;
  ~BusyStream() {
    *static_cast<volatile int*>(is_released_) = 1;
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
    cudaFreeHost(is_released_);
  }

  [[nodiscard]] bool is_busy() const { return cudaStreamQuery(stream_) == cudaErrorNotReady; }

 private:
  int* is_released_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

TEST_CASE_FIXTURE(WithChain, "warmed runs do not wait for the application's other streams") {
  const auto run = [&] {
    A.changed();
    const auto K = transpose(A) * A + 100.0 * identity<double>(chain_size);
    for (const Method method : {Method::cg, Method::cholesky, Method::lu}) {
      view(y).assign(solve(K, K * view(x), {method}));
      CHECK(norm_inf(view(y) - view(x)).value() < 1e-6);
    }
    context.synchronize();
  };
  // CUDA itself waits for the whole device when it loads a kernel.
  for (int k = 0; k < 6; ++k) run();
  const BusyStream other;
  run();
  CHECK(other.is_busy());
}

// The application's kernel may queue other work in each run, so no graph of it serves twice.
TEST_CASE_FIXTURE(WithChain, "nor do runs that each record a graph, however many came before") {
  const std::span<double> ones = array(Items(chain_size, 1));
  const auto multiply = [&](const double* from, double* to, Stream stream) {
    app->multiply({to, chain_size}, ones.data(), from, stream);
  };
  const auto K = kernel_operator<double>(chain_size, chain_size, multiply, {.capturable = true});
  const auto run = [&] {
    view(y).assign(repeat(9, view(x), [&](auto v) { return K * v + 1.0; }));
    CHECK(norm_inf(view(y) - view(x) - 9.0).value() == 0);
  };
  for (int k = 0; k < 300; ++k) run();
  const BusyStream other;
  run();
  CHECK(other.is_busy());
}

}  // namespace
}  // namespace lazysparse::test
