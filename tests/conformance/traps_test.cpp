// A program that traps floating-point exceptions. Any of them inside the library would end this
// one.
#include <cfenv>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

constexpr int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

struct WithTraps : InFreshContext {
  WithTraps() {
    std::feclearexcept(FE_ALL_EXCEPT);
    ::feenableexcept(trapped);
  }
  WithTraps(const WithTraps&) = delete;
  WithTraps& operator=(const WithTraps&) = delete;
  ~WithTraps() { ::fedisableexcept(trapped); }
};

TEST_CASE_FIXTURE(WithTraps, "the caller's floating-point traps neither fire nor get lost") {
  const int before = ::fegetexcept();
  const auto ones = Vector<double>::constant(100'000, 1);
  CHECK(sum(where(ones > 2, divide(ones, ones - 1), ones)).value() == 100'000);
  checked_solve<double>(convection_diffusion(small_side, 1), {Method::gmres});
  CHECK_ERROR(SolveError, "singular",
              eval(solve(Sparse<double>::zeros(2, 2), Vector<double>{1, 2})));
  CHECK(::fegetexcept() == before);
}

}  // namespace
}  // namespace lazysparse::test
