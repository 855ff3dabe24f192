// Row kernels on the GPU under test, with arrays to and from the host.
#pragma once

#include <doctest/doctest.h>

#include <complex>
#include <cstring>
#include <memory>
#include <vector>

#include "runtime/cuda/open_gpu.hpp"
#include "runtime/cuda/rows/generated_kernels.hpp"
#include "tests/internal/cuda/gpu_under_test.hpp"
#include "tests/internal/cuda/rows_steps.hpp"

namespace lazysparse::detail::cuda::rows_test {

using test::needs_gpu;

struct HostPattern {
  void end_row() { offsets.push_back(static_cast<int>(columns.size())); }
  [[nodiscard]] int rows() const { return static_cast<int>(offsets.size()) - 1; }

  int cols = 0;
  std::vector<int> offsets{0};
  std::vector<int> columns;
};

/// Both parts in [0.5, 1.5), or for an integer in [5, 15); the same at every call.
template <class T>
std::vector<T> random_items(std::int64_t size, int seed) {
  std::vector<T> items(size);
  for (std::int64_t k = 0; k < size; ++k) {
    const auto z = math::draw<Function::random_uniform, math::Complex<double>>(k, seed, 0);
    const double scale = math::is_integer<T> ? 10 : 1;
    items[k] = math::convert<T>(math::Complex<double>{scale * (z.re + 0.5), z.im + 0.5});
  }
  return items;
}

template <class T>
std::complex<double> widen(T x) {
  const auto z = math::convert<math::Complex<double>>(x);
  return {z.re, z.im};
}

template <class T>
bool is_close(T actual, std::complex<double> expected) {
  const double tolerance = is_single(math::element_of<T>) ? 2e-5 : 1e-12;
  return widen(actual) == expected ||
         std::abs(widen(actual) - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

/// It keeps every array that it makes.
class TestDevice {
 public:
  TestDevice() : gpu(open_gpu({.device = device_number()})), previous_(gpu->enter()) {
    pool = std::make_shared<Pool>(gpu);
    kernels = make_row_kernels(gpu, pool);
  }
  TestDevice(const TestDevice&) = delete;
  TestDevice& operator=(const TestDevice&) = delete;
  ~TestDevice() { gpu->leave(previous_); }

  /// All bits are set, which is NaN, so that an item that nothing writes shows.
  RowOperand output(std::int64_t size, Element element) {
    const Buffer& buffer = buffers_.emplace_back(pool->allocate(size * size_of(element)));
    gpu->check(cudaMemsetAsync(buffer.data(), 0xff, size * size_of(element), gpu->stream()), "set");
    return {.data = buffer.data(), .size = size};
  }

  template <class T>
  RowOperand array(const std::vector<T>& items) {
    const RowOperand made = output(std::ssize(items), math::element_of<T>);
    const auto plain = std::make_unique<T[]>(items.size());  // vector<bool> has no data()
    std::copy(items.begin(), items.end(), plain.get());
    gpu->upload(made.data, plain.get(), made.size * sizeof(T));
    return made;
  }

  template <class T>
  static RowOperand immediate(T value) {
    RowOperand made;
    std::memcpy(made.value, &value, sizeof(T));
    return made;
  }

  template <class Index = int>
  RowOperand pattern(const HostPattern& host) {
    RowOperand made = array(std::vector<Index>(host.columns.begin(), host.columns.end()));
    made.offsets = array(std::vector<Index>(host.offsets.begin(), host.offsets.end())).data;
    made.rows = host.rows();
    made.wide = sizeof(Index) == sizeof(std::int64_t);
    return made;
  }

  struct Packed {
    OpaquePtr layout;
    OpaquePtr values;
  };
  Packed pack(const HostPattern& host, const RowOperand& values, Element element) {
    const Pattern stored(*pool, host.rows(), host.cols, std::ssize(host.columns));
    gpu->upload(stored.offsets.data(), host.offsets.data(), host.offsets.size() * sizeof(int));
    gpu->upload(stored.columns.data(), host.columns.data(), host.columns.size() * sizeof(int));
    const OpaquePtr layout = kernels->lay_out_slices(stored);
    return {layout, kernels->pack_values(*layout, stored, {values.data, values.size, element})};
  }

  template <class T>
  std::vector<T> read(const RowOperand& operand) {
    const auto plain = std::make_unique<T[]>(operand.size);
    gpu->download(plain.get(), operand.data, operand.size * sizeof(T));
    return std::vector<T>(plain.get(), plain.get() + operand.size);
  }

  /// Fails rather than let the interpreter stand in for a generated kernel.
  std::shared_ptr<RowKernel> prepare(const StepWriter& step, bool generated) {
    auto kernel = kernels->prepare(step.instructions, generated);
    if (generated) {
      REQUIRE(find_generated_kernel(step.instructions, gpu->architecture()).function != nullptr);
    }
    return kernel;
  }
  void run(const StepWriter& step, bool generated, std::int64_t rows,
           const std::vector<RowOperand>& operands) {
    kernels->launch(*prepare(step, generated), {.operands = operands, .rows = rows});
  }

  std::shared_ptr<Gpu> gpu;
  std::shared_ptr<Pool> pool;
  std::unique_ptr<RowKernels> kernels;

 private:
  static int device_number() {
    const std::string name = test::environment("LAZYSPARSE_DEVICE");
    const std::size_t colon = name.find(':');
    return colon == std::string::npos ? 0 : std::stoi(name.substr(colon + 1));
  }

  int previous_;
  std::vector<Buffer> buffers_;
};

/// Runs the rest of the test case once interpreted and once generated.
inline bool each_kind_of_kernel() {
  bool generated = false;
  SUBCASE("interpreted") { generated = false; }
  SUBCASE("generated") { generated = true; }
  return generated;
}

}  // namespace lazysparse::detail::cuda::rows_test
