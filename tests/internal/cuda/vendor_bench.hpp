// Runs the same calls on the GPU and on the CPU back end, whose own tests make it the reference.
#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <deque>
#include <vector>

#include "runtime/cuda/gpu.hpp"
#include "tests/internal/cpu_support.hpp"
#include "tests/internal/cuda/gpu_under_test.hpp"

namespace lazysparse::detail::cuda::vendor_test {

using cpu::test::Index;
using cpu::test::random_rows;
using cpu::test::Rows;
using cpu::test::wide_size;
using lazysparse::test::needs_gpu;

using Number = std::complex<double>;
/// Items of any floating-point type, as the host holds them.
using Numbers = std::vector<Number>;

inline constexpr std::array fields{Element::f32, Element::f64, Element::c64, Element::c128};

inline Numbers whole_numbers(Index count, unsigned seed) {
  return cpu::test::whole_numbers<Number>(count, seed);
}

/// A back end, which keeps every array that it is asked for.
class Bench {
 public:
  static Bench on_cpu() { return Bench(cpu::make_backend({.threads = 1})); }
  static Bench on_gpu(CudaOptions options = {}) {
    options.device = lazysparse::test::gpu_number();
    return Bench(cuda::make_backend(options));
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() { backend.queue->leave(previous_); }

  SparseKernels* operator->() const { return backend.sparse.get(); }
  [[nodiscard]] Gpu& gpu() const { return dynamic_cast<Gpu&>(*backend.queue); }

  /// A real type drops the imaginary parts.
  ArrayRef array(const Numbers& items, Element element);
  ArrayRef indices(const std::vector<Index>& items, Element width);
  /// Filled with NaN, so that an item that is not written, or is read first, shows.
  ArrayRef output(Index size, Element element);
  PatternPtr pattern(const Rows& rows, Index cols);
  /// With whole numbers for values.
  SparseRef matrix(const Pattern& pattern, Element element, unsigned seed) {
    return {pattern, array(whole_numbers(pattern.entries, seed), element)};
  }

  [[nodiscard]] Numbers read(ArrayRef array) const;
  /// The sizes, the offsets and the columns.
  [[nodiscard]] Rows read(const Pattern& pattern) const;
  [[nodiscard]] std::pair<Rows, Rows> read(const MappedPattern& mapped) const {
    return {read(*mapped.pattern), read(*mapped.sources)};
  }

  Backend backend;

 private:
  explicit Bench(Backend made) : backend(std::move(made)), previous_(backend.queue->enter()) {}

  int previous_;
  std::deque<Array> arrays_;
};

/// Checks that `work`, given a Bench, has exactly the CPU's result in each mode of the GPU.
template <class Work>
void check_against_cpu(Work work) {
  Bench reference = Bench::on_cpu();
  const auto expected = work(reference);
  for (const CudaOptions& mode :
       {CudaOptions{}, CudaOptions{.vendor_only = true}, CudaOptions{.deterministic = true}}) {
    CAPTURE(mode.vendor_only);
    CAPTURE(mode.deterministic);
    Bench bench = Bench::on_gpu(mode);
    CHECK((work(bench) == expected));
  }
}

/// Each item against the largest expected one. NaN is never close.
bool is_close(const Numbers& actual, const Numbers& expected, Element element);

inline bool is_finite(Number z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

/// With NaN first, where a kernel's idle threads tend to read, and Inf in the middle.
Numbers tainted_numbers(Index count, unsigned seed);
/// With one number for all that are not finite.
Numbers comparable(Numbers items);

/// One full row and one full column, and the diagonal.
Rows arrow_rows(Index size);

/// Well conditioned, with the large entries off the diagonal, so that rows must be exchanged.
Numbers shifted_blocks(Index size, Index count);
Rows with_diagonal(Rows rows);
Numbers with_heavy_diagonal(const Rows& rows, double weight);
/// Of a tridiagonal matrix.
Numbers dominant_bands(Index size);

}  // namespace lazysparse::detail::cuda::vendor_test
