#include "runtime/solvers/krylov.hpp"

namespace lazysparse::detail::solvers {

// The state holds z = r / d and not r, which is d * z. So an iteration moves eleven vectors besides
// the matrix, only one more than without a preconditioner.
KrylovResult conjugate_gradients(const KrylovProblem& problem) {
  enum Part { excess, curvature, rho, p_squared, x, z, p };
  const Term& A = problem.matrix;
  const Term& d = problem.diagonal;
  const double goal = problem.goal();
  const Term z0 = problem.b / d;
  const Term rho0 = real_dot(problem.b, z0);
  const Term z_goal = squared_length(z0) * goal;

  const auto is_definite = [&](const Term& quotient) {
    return quotient > problem.singular_distance;
  };
  const auto step = [&](const Terms& s) -> Terms {
    const Term q = (A * s[p]) * problem.scale;
    const Term energy = real_dot(s[p], q);
    const Term quotient = energy / s[p_squared];
    const Term alpha = where(is_definite(quotient), s[rho] / energy, 0.0);

    const Term next_z = s[z] - (q / d) * alpha;
    const Term r = d * next_z;
    const Term next_rho = real_dot(r, next_z);
    const Term beta = next_rho / s[rho];
    // Waiting for beta puts the update of x in the kernel that reads p anyway.
    const Term late_alpha = where(beta > -1.0, alpha, 0.0);

    return {larger(squared_length(r) / goal, squared_length(next_z) / z_goal),
            quotient,
            next_rho,
            next_rho + beta * beta * s[p_squared],  // p' d p, by orthogonality
            s[x] + s[p] * late_alpha,
            next_z,
            next_z + s[p] * beta};
  };
  const auto [end, iterations] = iterate_counting(
      {Item(1 / goal), Item(1.0), rho0, rho0, zero_vector(A.element(), A.rows()), z0, z0},
      [&](const Terms& s, const Term& count) {
        return both(problem.goes_on(s[excess], count), is_definite(s[curvature]));
      },
      step);
  return {end[x], iterations, end[excess], end[curvature], end[rho] / root(end[p_squared] * rho0)};
}

}  // namespace lazysparse::detail::solvers
