// The way of a generated kernel through the disk, with a driver that takes any ELF file.
#include <doctest/doctest.h>

#include <array>
#include <string>
#include <vector>

#include "runtime/cuda/rows/disk_cache.hpp"
#include "runtime/cuda/rows/generated_kernels.hpp"
#include "runtime/cuda/rows/kernel_source.hpp"
#include "runtime/cuda/rows/nvrtc_compiler.hpp"
#include "tests/internal/cuda/rows_steps.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/in_place_of.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::detail::cuda {

constexpr std::string_view elf = "\177ELF";
bool device_is_full = false;

IN_PLACE_OF(cudaLibraryLoadData, (cudaLibrary_t*, const void* code, cudaJitOption*, void**,
                                  unsigned, cudaLibraryOption*, void**, unsigned)) {
  if (device_is_full) return cudaErrorMemoryAllocation;
  const bool is_elf = std::string_view(static_cast<const char*>(code)).starts_with(elf);
  return is_elf ? cudaSuccess : cudaErrorInvalidKernelImage;
}
IN_PLACE_OF(cudaLibraryGetKernel, (cudaKernel_t * kernel, cudaLibrary_t, const char*)) {
  static int anything = 0;
  *kernel = reinterpret_cast<cudaKernel_t>(&anything);
  return cudaSuccess;
}
IN_PLACE_OF(cudaGetLastError, ()) { return cudaSuccess; }

namespace {

constexpr int architecture = 90;

/// The process remembers each step, so no two cases may take the same type.
std::vector<Instruction> copying(Element type) {
  rows_test::StepWriter step;
  step.store(step.load(type, 0), 1);
  return step.instructions;
}

Digest key_of(std::span<const Instruction> step) {
  return compilation_key(kernel_source(step), architecture);
}

struct EmptyCache {
  [[nodiscard]] bool has_binary_for(std::span<const Instruction> step) const {
    return cache.load(key_of(step)).value_or("").starts_with(elf);
  }

  test::Scratch scratch;
  test::ScopedVariable chosen{"LAZYSPARSE_CACHE_DIR", scratch.folder()};
  DiskCache cache{scratch.folder() / "kernels"};
};

TEST_CASE_FIXTURE(EmptyCache, "a kernel on the disk is not compiled again") {
  const auto step = copying(Element::f32);
  cache.store(key_of(step), elf);
  const GeneratedKernel kernel = find_generated_kernel(step, architecture);
  CHECK(kernel.function != nullptr);
  CHECK_FALSE(kernel.compiled_now);
}

TEST_CASE_FIXTURE(EmptyCache, "a stored kernel that the driver rejects is compiled and replaced") {
  const auto step = copying(Element::f64);
  cache.store(key_of(step), "for another driver");
  const GeneratedKernel kernel = find_generated_kernel(step, architecture);
  CHECK(kernel.function != nullptr);
  CHECK(kernel.compiled_now);
  CHECK(has_binary_for(step));
}

TEST_CASE_FIXTURE(EmptyCache,
                  "a kernel that finds no room is loaded later, and not compiled again") {
  for (const bool is_stored : {false, true}) {
    CAPTURE(is_stored);
    const auto step = copying(is_stored ? Element::boolean : Element::i32);
    if (is_stored) cache.store(key_of(step), elf);
    device_is_full = true;
    const GeneratedKernel refused = find_generated_kernel(step, architecture);
    device_is_full = false;
    CHECK(refused.function == nullptr);
    CHECK(refused.compiled_now == !is_stored);
    const GeneratedKernel loaded = find_generated_kernel(step, architecture);
    CHECK(loaded.function != nullptr);
    CHECK_FALSE(loaded.compiled_now);
  }
}

TEST_CASE_FIXTURE(EmptyCache, "kernels that are compiled side by side all reach the disk") {
  const std::array steps{copying(Element::c64), copying(Element::c128), copying(Element::i64)};
  compile_side_by_side(std::vector<std::span<const Instruction>>(steps.begin(), steps.end()),
                       architecture);
  for (const auto& step : steps) CHECK(has_binary_for(step));
}

}  // namespace
}  // namespace lazysparse::detail::cuda
