// With one dense row in A, transpose(A) * A would take gigabytes. None of these may form it.
#include <cmath>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"

namespace lazysparse::test {
namespace {

struct DenseRow {
  static constexpr Index n = 20'000;
  static constexpr auto size = static_cast<double>(n);

  ContextScope scope{fresh_context(Index{200} << 20)};
  Vector<double> all_ones = Vector<double>(std::vector<double>(n, 1));
  Sparse<double> I = diag(all_ones);
  /// So the product is I + all_ones * transpose(all_ones).
  Sparse<double> A = vstack(I, sparse(transpose(hstack(all_ones))));
  Dense<double> X = hstack(all_ones, 2 * all_ones);
};

TEST_CASE_FIXTURE(DenseRow, "parts of a product are taken without forming it") {
  CHECK(trace(transpose(A) * A * I).value() == 2 * size);
  CHECK(trace(I * transpose(A) * A).value() == 2 * size);
  CHECK(sum(col(transpose(A) * A + I, 3)).value() == size + 2);
  CHECK(std::isnan(min_value(col(transpose(A) * A, -1 * eval(Scalar<Index>(1) + 0))).value()));
  CHECK(sum(masked(X * transpose(X) - I, I)).value() == 4 * size);
  CHECK(sum(transpose(X) * (transpose(A) * A + I) * X).value() == 9 * size * (size + 2));
}

TEST_CASE_FIXTURE(DenseRow, "a product of long sums is not formed, however long they are") {
  const Sparse<double> nothing = 0 * A;
  SparseExpr<double> H = A;
  for (int terms = 1; terms <= 600; ++terms) {
    H = H + nothing;
    if (terms != 49 && terms != 140 && terms != 600) continue;
    CAPTURE(terms);
    CHECK(sum(transpose(H) * H * all_ones).value() == size * (size + 1));
    CHECK(trace(transpose(H) * H).value() == 2 * size);
  }
  CHECK(sum(solve(transpose(H) * H, (size + 1) * all_ones)).value() == doctest::Approx(size));
}

}  // namespace
}  // namespace lazysparse::test
