#include <doctest/doctest.h>

#include <array>
#include <lazysparse/errors.hpp>
#include <vector>

#include "runtime/cuda/rows/interpreted_step.hpp"
#include "runtime/cuda/rows/kernel_source.hpp"
#include "runtime/cuda/rows/nvrtc_compiler.hpp"
#include "tests/internal/cuda/rows_steps.hpp"

namespace lazysparse::detail::cuda::rows_test {
namespace {

bool compiles(const StepWriter& step, int architecture = 90) {
  return compile_kernel(kernel_source(step.instructions), architecture).starts_with("\177ELF");
}

TEST_CASE("generated kernels compile for every code and type") {
  for (const Element type : all_elements) {
    CAPTURE(name_of(type));
    CHECK(compiles(every_function(type)));
    if (!math::is_defined(Function::add, type)) continue;
    CHECK(compiles(every_reduction(type)));
    CHECK(compiles(every_product(type)));
  }
  CHECK(compiles(every_lookup()));
}

TEST_CASE("generated kernels compile for the oldest architecture") {
  CHECK(compiles(every_reduction(Element::f64), 75));
  CHECK(compiles(every_product(Element::f64), 75));
}

TEST_CASE("a failed compilation is an error that quotes the compiler") {
  try {
    (void)compile_kernel("int x = undeclared_name;", 90);
    FAIL("it compiled");
  } catch (const DeviceError& error) {
    CHECK(std::string_view(error.what()).find("undeclared_name") != std::string_view::npos);
  }
}

TEST_CASE("the key of a compilation follows its source and architecture") {
  CHECK(compilation_key("a", 90) == compilation_key("a", 90));
  CHECK(compilation_key("a", 90) != compilation_key("b", 90));
  CHECK(compilation_key("a", 90) != compilation_key("a", 80));
}

TEST_CASE("the interpreter reuses dead registers, but none that the next row needs") {
  StepWriter step;
  step.phase = Phase::before;
  const int scalar = step.load(Element::f64, 0);
  step.phase = Phase::rows;
  int value = step.map(Function::add, {step.load(Element::f64, 1), scalar});
  for (int k = 0; k < 50; ++k) value = step.map(Function::negate, {value});
  const int total = step.reduce(Reduction::sum, value);

  const InterpretedStep placed = allocate_registers(step.instructions);
  CHECK(placed.words == 3);
  for (int k = scalar + 1; k < total; ++k) {
    CHECK(placed.first_word[k] != placed.first_word[scalar]);
    CHECK(placed.first_word[k] != placed.first_word[total]);
  }
}

}  // namespace
}  // namespace lazysparse::detail::cuda::rows_test
