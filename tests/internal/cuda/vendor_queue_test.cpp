#include <lazysparse/errors.hpp>
#include <numeric>
#include <thread>

#include "runtime/cuda/shared_library.hpp"
#include "runtime/cuda/vendor/cusparse_library.hpp"
#include "runtime/cuda/vendor/dense_lu.hpp"
#include "runtime/cuda/vendor/gemm.hpp"
#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

using doctest::Contains;

template <class Api>
void check_loads() {
  for (const char* name : {Api::create, Api::destroy, Api::set_stream}) {
    CHECK_NOTHROW((void)Vendor<Api>::library().template symbol<void()>(name));
  }
}

TEST_CASE("vendor: the libraries load without a GPU") {
  check_loads<CusparseApi>();
  check_loads<CublasApi>();
  check_loads<CusolverApi>();
}

TEST_CASE("vendor: a missing library or function is named") {
  CHECK_THROWS_WITH_AS(SharedLibrary("libnothing.so.1"), Contains("libnothing.so.1"), DeviceError);
  CHECK_THROWS_WITH_AS((void)Cusparse::library().symbol<void()>("cusparseNothing"),
                       Contains("cusparseNothing"), DeviceError);
}

TEST_CASE("vendor: a GPU that is not there is refused") {
  CHECK_THROWS_WITH_AS((void)make_backend({.device = 999}), Contains("cuda:999 is not available"),
                       DeviceError);
  CHECK_THROWS_AS((void)make_backend({.device = -1}), DeviceError);
}

TEST_CASE("vendor: the target follows the options" * needs_gpu()) {
  const Bench limited = Bench::on_gpu({.memory_limit = 1 << 20, .deterministic = true});
  const Target target = limited.gpu().target();
  CHECK(target.is_gpu());
  CHECK(target.memory_bytes == 1 << 20);
  CHECK(target.deterministic);
  CHECK(!target.vendor_only);
  CHECK(Bench::on_gpu().gpu().target().memory_bytes > 1 << 30);
}

TEST_CASE("vendor: bytes go up, across and down, and compare" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  Gpu& gpu = bench.gpu();
  for (const Index size : {1, 15, 16, 4097, 16384, 16385, 3'000'001}) {
    CAPTURE(size);
    std::vector<unsigned char> sent(size);
    std::iota(sent.begin(), sent.end(), 0);
    auto* const a = static_cast<char*>(bench.output(size, Element::boolean).data);
    auto* const b = static_cast<char*>(bench.output(size, Element::boolean).data);
    auto reused = sent;
    gpu.upload(a, reused.data(), size);
    std::ranges::fill(reused, 7);
    gpu.copy(b, a, size);
    gpu.download(reused.data(), b, size);
    CHECK((reused == sent));
    CHECK(gpu.equal(a, b, size));

    ++sent.back();
    gpu.upload(b + size - 1, &sent.back(), 1);
    CHECK(!gpu.equal(a, b, size));
    CHECK(gpu.equal(a, b, size - 1));
    CHECK(gpu.equal(a + 1, b + 1, size - 1) == (size == 1));
  }
}

TEST_CASE("vendor: a stream waits for another's event" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  Gpu& gpu = bench.gpu();
  const ArrayRef array = bench.output(1 << 20, Element::f64);
  gpu.record(0, 0);
  gpu.wait(2, 0);
  gpu.check(cudaMemsetAsync(array.data, 0, array.bytes(), gpu.stream(2)), "cudaMemsetAsync");
  gpu.record(2, 5);
  gpu.wait(0, 5);
  CHECK((bench.read(array) == Numbers(array.size)));
}

TEST_CASE("vendor: the device is usable after an allocation fails" * needs_gpu()) {
  Bench bench = Bench::on_gpu({.memory_limit = Index{1} << 50});
  CHECK_THROWS_AS((void)bench.backend.pool->allocate(Index{1} << 45), OutOfMemory);
  CHECK(bench->inspect(*bench.pattern({{1, 2}}, 3)).summary.longest_row == 2);
}

TEST_CASE("vendor: only a sticky error ruins the context" * needs_gpu()) {
  const Bench bench = Bench::on_gpu();
  Gpu& gpu = bench.gpu();
  CHECK_THROWS_AS(gpu.check(cudaErrorMemoryAllocation, "first"), OutOfMemory);
  CHECK_THROWS_WITH_AS(gpu.check(cudaErrorInvalidValue, "second"), Contains("second"), DeviceError);
  CHECK_NOTHROW(gpu.leave(gpu.enter()));
  CHECK_THROWS_AS(gpu.check(cudaErrorIllegalAddress, "third"), DeviceError);
  CHECK_THROWS_WITH_AS(gpu.enter(), Contains("third"), DeviceError);
}

TEST_CASE("vendor: a state outlives its back end, and dies on another thread" * needs_gpu()) {
  OpaquePtr state;
  std::weak_ptr<Queue> queue;
  {
    Bench bench = Bench::on_gpu({.vendor_only = true});
    state = bench->prepare_spmv(*bench.pattern(arrow_rows(9), 9), Element::f64);
    queue = bench.backend.queue;
  }
  CHECK(!queue.expired());
  std::thread([&] { state.reset(); }).join();
  CHECK(queue.expired());
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
