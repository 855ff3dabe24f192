// A count of entries that an expression has built in holds in every run, or is refused.
#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"

namespace lazysparse::test {
namespace {

/// Its powers have 5 entries, and then 6.
struct UpperBidiagonal : InFreshContext {
  Reference a = sparse_rows({{1, 1, 0}, {0, 1, 1}, {0, 0, 1}});
  Sparse<double> A = to_sparse<double>(a);

  [[nodiscard]] SparseExpr<double> power_that_reaches(const ScalarExpr<double>& limit) const {
    return iterate(
        A, [&](auto M) { return max_value(M) < limit; }, [&](auto M) { return M * A; });
  }
};

TEST_CASE_FIXTURE(UpperBidiagonal, "entries that follow a traced condition are not counted") {
  const auto total = [&](auto limit) { return sum(values(power_that_reaches(limit))); };
  CHECK_MATCHES(total(Scalar<double>(2)), 8);
  const auto check_refused = [](const auto& function) {
    CHECK_ERROR(InputError, "entries traced masked", compile(function, 1.0));
    CHECK_ERROR(InputError, "entries traced masked", repeat(2, Scalar<double>(1), function));
    CHECK_ERROR(InputError, "entries traced masked",
                linear_operator<double>(3, 3, [&](auto x) { return function(sum(x)) * x; }));
  };
  check_refused(total);
  check_refused([&](auto limit) { return (A + power_that_reaches(limit)).nnz() * limit; });
  check_refused([&](auto limit) { return sum(with_values(power_that_reaches(limit), values(A))); });
  check_refused([&](auto limit) {
    return sum(values(repeat(1, A, [&](auto M) { return M + power_that_reaches(limit); })));
  });
  const auto inner = compile([](auto M) { return sum(values(M)); }, A);
  check_refused([&](auto limit) { return inner(power_that_reaches(limit)); });
}

TEST_CASE_FIXTURE(UpperBidiagonal, "sparse state and traced zeros are not counted") {
  CHECK_ERROR(InputError, "entries traced masked",
              repeat(2, A, [](auto M) { return with_values(M, values(M)); }));
  CHECK_ERROR(InputError, "entries traced masked",
              compile([](auto X) { return values(sparse(X)); }, dense(A)));
  const auto thinned = [](auto B) {
    return values(repeat(1, B, [](auto M) { return sparse(dense(M)); }));
  };
  CHECK_ERROR(InputError, "entries traced masked", compile(thinned, A));
}

TEST_CASE_FIXTURE(UpperBidiagonal, "a traced pattern that no value decides is counted") {
  const auto on_mask = compile(
      [&](auto limit) { return values(masked(power_that_reaches(limit), A) + transpose(A)); }, 1.0);
  CHECK_THRICE(on_mask(2.0), values(masked(a * a, a) + transpose(a)));

  const auto square =
      compile([](auto B) { return values(repeat(1, B, [](auto M) { return M * M; })); }, A);
  CHECK_THRICE(square(A), values(a * a));
  CHECK_MATCHES(square(triu(A, 1)), column({1}));

  const SparseExpr<double> untraced = sparse(dense(power_that_reaches(Scalar<double>(2))));
  const auto shifted = compile([&](auto B) { return values(B + untraced); }, A);
  CHECK_THRICE(shifted(transpose(A)), values(transpose(a) + a * a));
}

TEST_CASE_FIXTURE(UpperBidiagonal,
                  "the zeros that a count has dropped are not found a second time") {
  const SparseExpr<double> nonzero = sparse(dense(A) * dense(A));
  CHECK((nonzero + transpose(A)).nnz() == 8);
  CHECK(counts_of([&] { CHECK_MATCHES(nonzero, a * a); }).plans_built == 0);
}

}  // namespace
}  // namespace lazysparse::test
