#include "runtime/solvers/krylov/preconditioners.hpp"

#include <utility>

namespace lazysparse::detail::solvers {
namespace {

/// About the inverse of an operator whose eigenvalues are in (0, 1], times `b`. It is of the fourth
/// kind (Lottes, 2022), which needs no lower bound on them. The recurrence is on x alone, so that a
/// step writes one vector.
Term polynomial_times(const LinearMap& apply, const Term& b, int products) {
  const auto number = [&](double value) { return untyped::number(b.element(), value); };
  constexpr double first = 4.0 / 3;
  Term before = b * number(first);
  Term x = b * number(first * 6 / 5 + 12.0 / 5) - apply(b) * number(first * 12 / 5);
  for (int k = 2; k <= products; ++k) {
    const Term next = x + (x - before) * number((2.0 * k - 1) / (2 * k + 3)) +
                      (b - apply(x)) * number((8.0 * k + 4) / (2 * k + 3));
    before = std::exchange(x, next);
  }
  return x;
}

}  // namespace

LinearMap block_jacobi(const KrylovProblem& problem, std::int64_t block_size) {
  const Term inverse =
      untyped::inverse_blocks(as_sparse(problem.matrix) * problem.scale, block_size);
  return [inverse](const Term& r) { return inverse * r; };
}

// Dividing by the row sizes bounds the eigenvalues by 1.
LinearMap chebyshev(const KrylovProblem& problem, const Term& row_sizes, int products) {
  return [A = problem.matrix, scale = problem.scale, weights = 1.0 / row_sizes,
          products](const Term& r) {
    return polynomial_times([&](const Term& x) { return weights * ((A * x) * scale); }, weights * r,
                            products);
  };
}

LinearMap chebyshev_in_single(const KrylovProblem& problem, const Term& row_sizes) {
  const Term& A = problem.matrix;
  const Element single = is_complex_element(A.element()) ? Element::c64 : Element::f32;
  const Term copy = untyped::cast(diagonal_matrix(problem.scale / row_sizes, A) * A, single);
  const Term weights = untyped::cast(1.0 / row_sizes, Element::f32);
  return [=](const Term& r) {
    return in_double(polynomial_times([&](const Term& x) { return copy * x; },
                                      untyped::cast(r, single) * weights, chebyshev_products));
  };
}

}  // namespace lazysparse::detail::solvers
