// Properties that are detected for the present values, or stated, steer a solve and no more.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

/// The methods that solving with `a` takes, for a solution that is known.
template <class T>
std::string methods_for(const SparseExpr<T>& A, const Triplets& a, Property assume = {}) {
  const Reference x = whole_numbers<T>(a.rows);
  const auto [solution, report] =
      try_solve(A, to_dense<T>(a * x), {.max_iterations = 500, .assume = assume});
  CHECK(report.converged);
  CHECK_MATCHES(solution, x, 2000 * default_tolerance<T>);
  return methods_of(report);
}

/// The same pattern, with zeros stored where `keeps` does not hold.
Triplets zeroed_unless(Triplets a, const std::function<bool(Index, Index)>& keeps) {
  for (std::size_t k = 0; k < a.entries.size(); ++k) {
    if (!keeps(a.row_indices[k], a.columns[k])) a.entries[k] = 0;
  }
  return a;
}

TEST_CASE_TEMPLATE("the method follows the present values of one pattern", T, float, Complex) {
  const InFreshContext context;
  const Triplets full = dirichlet_poisson(large_side);
  Sparse<T> A = to_sparse<T>(full);
  const auto methods_with = [&](const Triplets& a) {
    A.set_values(values(to_sparse<T>(a)));
    return methods_for<T>(A, a);
  };
  A = with_values(A, values(A));  // so that new values come in CSR order
  CHECK(methods_with(zeroed_unless(full, std::greater_equal{})) == "triangular");
  CHECK(methods_with(full) == "cg");
  CHECK(methods_with(zeroed_unless(full, std::less_equal{})) == "triangular");
  CHECK(methods_with(zeroed_unless(full, std::equal_to{})) == "triangular");
  // Its first row is that of a lower triangle, but no other is.
  CHECK(methods_with(zeroed_unless(full, [](Index i, Index j) { return i > 0 || j == 0; })) ==
        "bicgstab");
}

TEST_CASE("a dense triangle is solved by substitution") {
  const auto L = Dense<double>::from_rows(3, 3, {2, 0, 0, 1, 3, 0, 0, -1, 4});
  const auto [x, report] = try_solve(L, Vector<double>{2, 7, 10});
  CHECK_MATCHES(x, column({1, 2, 3}));
  CHECK(methods_of(report) == "triangular");
}

TEST_CASE_FIXTURE(InFreshContext, "a stated property steers the method") {
  Triplets nearly = dirichlet_poisson(large_side);
  add_entry(nearly, 5, 6, 1e-7);
  const Sparse<double> A = to_sparse<double>(nearly);
  CHECK(methods_for<double>(A, nearly) == "bicgstab");
  for (const Property property :
       {Property::symmetric, Property::hermitian, Property::positive_definite}) {
    CHECK(methods_for<double>(A, nearly, property) == "cg");
  }
  CHECK(methods_for<double>(A, nearly) == "bicgstab");

  // No stored matrix, and no triangle by its pattern.
  const Triplets full = dirichlet_poisson(large_side);
  const Sparse<double> K = to_sparse<double>(full);
  const Sparse<double> upper = triu(K, 1);
  CHECK(methods_for<double>(K - upper, zeroed_unless(full, std::greater_equal{}),
                            Property::triangular) == "triangular");
}

TEST_CASE_TEMPLATE("a wrong statement still gives the right answer", T, double, Complex) {
  for (const Index side : {small_side, large_side}) {
    const Triplets a = convection_diffusion(side, 0.5 * unit<T>);
    for (const Property property : {Property::diagonal, Property::triangular, Property::symmetric,
                                    Property::hermitian, Property::positive_definite}) {
      CAPTURE(static_cast<int>(property));
      CHECK(methods_for<T>(to_sparse<T>(a), a, property) != "triangular");
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
