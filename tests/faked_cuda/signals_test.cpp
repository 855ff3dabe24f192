// This must be the process's first compilation, so the file's name sorts before the others.
#include <doctest/doctest.h>

#include "runtime/cuda/rows/nvrtc_compiler.hpp"
#include "tests/support/own_process_state.hpp"

namespace lazysparse::detail::cuda {
namespace {

TEST_CASE("compiling leaves the application's signal handlers as they were") {
  test::check_keeps_process_state(
      [] { CHECK_FALSE(compile_kernel("__global__ void nothing() {}", 90).empty()); });
}

}  // namespace
}  // namespace lazysparse::detail::cuda
