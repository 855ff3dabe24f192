// A program that traps, or rounds in another direction as interval arithmetic does.
#include <lazysparse/lazysparse.h>

#include <cfenv>
#include <cmath>
#include <lazysparse/lazysparse.hpp>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

double value_of_formula(const char* text) {
  lazysparse_context* context = nullptr;
  lazysparse_formula* formula = nullptr;
  double value = 0;
  CHECK(lazysparse_create_context("cpu", &context) == LAZYSPARSE_OK);
  CHECK(lazysparse_compile(context, text, &formula) == LAZYSPARSE_OK);
  CHECK(lazysparse_run_scalar(formula, &value, nullptr) == LAZYSPARSE_OK);
  lazysparse_destroy_formula(formula);
  lazysparse_destroy_context(context);
  return value;
}

TEST_CASE("the numbers of a formula fire none of the caller's traps") {
  std::feclearexcept(FE_ALL_EXCEPT);
  ::feenableexcept(FE_DIVBYZERO | FE_OVERFLOW);
  CHECK(std::isinf(value_of_formula("1 / 0")));
  CHECK(std::isinf(value_of_formula("1e300 * 1e300")));
  ::fedisableexcept(FE_DIVBYZERO | FE_OVERFLOW);
}

TEST_CASE("the caller's rounding mode changes no number, and is kept") {
  const ContextScope scope(Context::cpu({.threads = 3}));
  const Scratch scratch;
  const std::vector<double> tenths{0.1, 0.3, 0.7};
  write_matrix_market(scratch.folder() / "x.mtx", Vector<double>(tenths));
  const auto x = random_uniform<double>(100'000, 1);
  const std::vector<double> thirds = eval(x / 3.1).to_host();
  const Vector<double> huge{1e300};

  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    CAPTURE(mode);
    REQUIRE(std::fesetround(mode) == 0);
    CHECK((read_vector<double>(scratch.folder() / "x.mtx").to_host() == tenths));
    CHECK(value_of_formula("0.1") == tenths[0]);
    CHECK(value_of_formula("3 / 10") == tenths[1]);
    CHECK(std::isinf(value_of_formula("1e300 * 1e300")));
    CHECK((eval(x / 3.1).to_host() == thirds));
    CHECK(sum(Vector<float>{1} * 0.1).value() == 0.1F);
    CHECK(std::isinf(dot(huge, huge).value()));  // and not the greatest finite number
    CHECK(std::fegetround() == mode);
    std::fesetround(FE_TONEAREST);
  }
}

}  // namespace
}  // namespace lazysparse::test
