// More than 2^31 entries, which takes about 40 GB. It runs where LAZYSPARSE_TEST_HUGE is set.
#include <numeric>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_FIXTURE(InFreshContext, "a product with more than 2^31 entries is right, or refused" *
                                      doctest::skip(environment("LAZYSPARSE_TEST_HUGE").empty())) {
  constexpr Index n = 48'000;
  std::vector<int> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<float> entries(n, 1);
  entries.back() = 2;
  const Vector<float> u(entries);
  const auto U = Sparse<float>::from_coo(n, 1, rows, std::vector<int>(n), entries);
  const Sparse<float> C = U * transpose(U);

  CHECK(C.nnz() == n * n);
  CHECK(max_value(2 * C).value() == 8);
  CHECK(norm(diagonal(C) - hadamard(u, u)).value() == 0);
  CHECK(norm(row_sums(C) - (n + 1) * u).value() == 0);
  for (int run = 0; run < runs_to_final_form; ++run) {
    CHECK(norm(C * u - (n + 3) * u).value() == 0);
  }
  CHECK(norm(C * hstack(u, u) - (n + 3) * hstack(u, u)).value() == 0);
  if (C.context().device() == Device::cuda) {
    CHECK_ERROR(InputError, "index overflow", eval(transpose(C)));
    CHECK_ERROR(InputError, "index overflow", eval(C + identity<float>(n)));
  }
}

}  // namespace
}  // namespace lazysparse::test
