#include "runtime/solvers/krylov/krylov.hpp"

namespace lazysparse::detail::solvers {

// Paige and Saunders's method: Lanczos vectors v, with z = M v, and Givens rotations that keep
// the tridiagonal matrix in QR form. `eta` is the residual in the norm that M gives.
KrylovResult minres(const KrylovProblem& problem) {
  // clang-format off
  enum Part {
    eta, gamma, cosine, old_cosine, sine, old_sine,
    // In that norm: the length of w, and the parts of old_w along it and across it.
    w_length, along, across, largest_pivot,
    x, z, v, old_v, w, old_w
  };
  // clang-format on
  const Term& A = problem.matrix;
  const Term long_z0 = problem.precondition(problem.b);
  const Term eta0 = root(real_dot(problem.b, long_z0));
  // That norm lies between the two that are checked, so it must fall further than either.
  const Term goal = eta0 * eta0 * (problem.goal() / 4);
  const auto excess = [&](const Terms& s) { return s[eta] * s[eta] / goal; };
  // A * w has length 1, so a long w is nearly a null vector, and x would soon be little else.
  const auto gain = [](const Terms& s) { return 1.0 / (s[w_length] * s[largest_pivot]); };

  const auto step = [&](const Terms& s) -> Terms {
    const Term q = (A * s[z]) * problem.scale;
    const Term delta = real_dot(s[z], q);
    const Term long_v = q - s[v] * delta - s[old_v] * s[gamma];
    const Term long_z = problem.precondition(long_v);
    const Term next_gamma = root(real_dot(long_v, long_z));
    const Term next_v = long_v / next_gamma;

    const Term unrotated = s[cosine] * delta - s[old_cosine] * s[sine] * s[gamma];
    const Term pivot = root(unrotated * unrotated + next_gamma * next_gamma);
    const Term above = s[sine] * delta + s[old_cosine] * s[cosine] * s[gamma];
    const Term far_above = s[old_sine] * s[gamma];
    const Term next_w = (s[z] - s[w] * above - s[old_w] * far_above) / pivot;
    // z is orthogonal to both. A recurrence for the squares would cancel.
    const Term old_part = (above * s[w_length] + far_above * s[along]) / pivot;
    const Term sideways = far_above * s[across];
    const Term new_part = root(sideways * sideways + 1.0) / pivot;
    const Term next_length = root(old_part * old_part + new_part * new_part);
    const Term shrinking = s[w_length] / next_length;
    const Term next_cosine = unrotated / pivot;
    const Term next_sine = next_gamma / pivot;
    return {next_sine * s[eta] * -1.0,
            next_gamma,
            next_cosine,
            s[cosine],
            next_sine,
            s[sine],
            next_length,
            old_part * shrinking * -1.0,
            new_part * shrinking,
            larger(s[largest_pivot], pivot),
            s[x] + next_w * (next_cosine * s[eta]),
            problem.preconditioner ? long_z / next_gamma : next_v / problem.diagonal,
            next_v,
            s[v],
            next_w,
            s[w]};
  };
  const Term none = zero_vector(A.element(), A.rows());
  const Term v0 = problem.b / eta0;
  const auto [end, iterations] = iterate_counting(
      {eta0, Item(0.0), Item(1.0), Item(1.0), Item(0.0), Item(0.0), Item(0.0), Item(0.0), Item(0.0),
       Item(0.0), none, long_z0 / eta0, v0, none, none, none},
      [&](const Terms& s, const Term& count) {
        return both(problem.goes_on(excess(s), count), gain(s) > problem.singular_distance);
      },
      step, problem.watch(excess));
  return {end[x], iterations, excess(end), gain(end)};
}

}  // namespace lazysparse::detail::solvers
