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

TEST_CASE_FIXTURE(UpperBidiagonal, "the sources of a counted pattern run in one plan") {
  DenseExpr<double> X = dense(A);
  SparseExpr<double> total = A;
  for (int k = 0; k < 20; ++k) {
    X = X * dense(A);
    total = total + sparse(X);
  }
  CHECK(counts_of([&] { CHECK(total.nnz() == 6); }).plans_built == 2);
}

TEST_CASE_FIXTURE(UpperBidiagonal, "a count needs no values of the examples, for any shape") {
  const auto shifted = compile(
      [](auto x) {
        const auto unit = iterate(
            x, [](auto y) { return norm_inf(y) / norm_inf(y) < norm_inf(y); },
            [](auto y) { return y / norm_inf(y); });
        return values(diag(unit) + identity<double>(x.size()));
      },
      Vector<double>::zeros(2));
  CHECK_MATCHES(shifted(Vector<double>{2, 4}), column({1.5, 2}));
  CHECK_MATCHES(shifted(Vector<double>{2, 4, 8}), column({1.25, 1.5, 2}));

  const auto endless = iterate(
      row_sums(A), [](auto y) { return sum(y) > 0; }, [](auto y) { return y; }, {3});
  CHECK((diag(endless) + A).nnz() == 5);
}

TEST_CASE_FIXTURE(UpperBidiagonal, "the count of a traced repeat runs no solve on made-up values") {
  const Vector<double> b{2, 4, 8};
  const auto scaled = [&](auto d) {
    const auto weights = solve(diag(d), b);
    const auto [M, y] = repeat(2, std::tuple{A, d}, [&](auto P, auto z) {
      return std::tuple{diag(weights) * P, solve(P, z)};
    });
    return values(M);
  };
  CHECK_MATCHES(compile(scaled, b)(Vector<double>{1, 4, 8}), column({4, 4, 1, 1, 1}));
}

TEST_CASE_FIXTURE(UpperBidiagonal, "a count leaves each operand in its context") {
  const Context other = fresh_context();
  const SparseExpr<double> here = sparse(dense(A));
  const SparseExpr<double> there = sparse(dense(A.to(other)));
  CHECK((here + there).nnz() == 5);
  CHECK(eval(here).context() == Context::current());
  CHECK(eval(there).context() == other);
}

TEST_CASE("a compiled function counts and uses one run of a pattern that follows a view") {
  std::vector<double> entries(300);
  for (std::size_t k = 0; k < entries.size(); ++k)
    entries[k] = 0.1 + 0.0137 * static_cast<double>(k);
  // Zero or rounding errors, as the planner orders the products.
  const auto wide = DenseView<double>::from_columns(300, 1, entries) *
                    Dense<double>::from_rows(1, 3, {3, 7, -10});
  const auto noise = sparse(wide * Dense<double>::from_rows(3, 1, {1, 1, 1}));
  const auto function = compile(
      [](auto M, auto X) {
        return std::tuple{values(M), 2 * M, sum(X)};
      },
      noise, wide);
  const auto results = function(noise, wide);
  CHECK(std::get<0>(results).size() == std::get<1>(results).nnz());
}

}  // namespace
}  // namespace lazysparse::test
