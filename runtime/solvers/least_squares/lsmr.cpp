#include "runtime/solvers/least_squares/lsmr.hpp"

#include <cmath>

namespace lazysparse::detail::solvers {
namespace {

/// A vector of length zero ends the iteration, since the solution is then exact.
Term inverse_or_zero(const Term& norm) { return where(norm > 0.0, 1.0 / norm, 0.0); }

/// Takes (a, b) to (radius, 0).
struct PlaneRotation {
  PlaneRotation(const Term& a, const Term& b)
      : radius(root(a * a + b * b)), cosine(a / radius), sine(b / radius) {}

  Term radius;
  Term cosine;
  Term sine;
};

/// One step of Golub and Kahan's bidiagonalisation. Its `u` keeps the length beta, which spares a
/// pass over the longer vector.
struct Bidiagonal {
  Bidiagonal(const DampedOperator& B, const Stacked& long_u, const std::optional<Term>& last_v)
      : beta(root(long_u.squares())), u(long_u), alpha(beta), v(beta) {
    const Term product = B.adjoint_times(u) * inverse_or_zero(beta);
    const Term long_v = last_v ? product - *last_v * beta : product;
    alpha = root(squared_length(long_v));
    v = long_v * inverse_or_zero(alpha);
  }

  [[nodiscard]] Term alpha_over_beta() const { return alpha * inverse_or_zero(beta); }

  Term beta;
  Stacked u;
  Term alpha;
  Term v;
};

}  // namespace

Term DampedOperator::unknowns_of(const Term& z) const {
  return preconditioner ? *preconditioner * z : z;
}

Stacked DampedOperator::times(const Term& z) const {
  const Term x = unknowns_of(z);
  const Term top = (matrix * x) * scale;
  return damping == 0 ? Stacked{top} : Stacked{top, x * (damping * scale)};
}

Term DampedOperator::adjoint_times(const Stacked& u) const {
  Term x = (untyped::adjoint(matrix) * u.top) * scale;
  if (u.bottom) x = x + *u.bottom * (damping * scale);
  if (!preconditioner || preconditioner->rank() == Rank::vector) return unknowns_of(x);
  return untyped::adjoint(*preconditioner) * x;
}

// The names are those of the paper. Its rotations for damping would not serve a preconditioner or a
// start other than zero, so the damped rows take part in the bidiagonalisation.
LsmrResult lsmr(const DampedOperator& B, const Stacked& b, const LsmrLimits& limits,
                const std::function<bool(std::int64_t, double)>& tell) {
  // clang-format off
  enum Part {
    alpha_over_beta, alpha_bar, rho, rho_bar, c_bar, s_bar, zeta, zeta_bar,
    // These estimate the length of the residual.
    beta_dd, beta_d, rho_d, tau_tilde, theta_tilde, residual,
    z, h, h_bar, v, u_top, u_bottom
  };
  // clang-format on
  const auto excess = [&](const Terms& s) {
    const Term by_gradient = magnitude(s[zeta_bar]) * inverse_or_zero(s[residual]) / limits.epsilon;
    return entrywise(Function::min, s[residual] / limits.residual, by_gradient);
  };
  const Bidiagonal first(B, b, std::nullopt);
  // What z has taken off the residual bounds |B z| from above, but for rounding.
  const auto has_gain = [&](const Terms& s) {
    const Term before = first.beta * first.beta;
    const Term taken = magnitude(before - s[residual] * s[residual]) + before * limits.epsilon;
    return squared_length(s[z]) * (limits.least_gain * limits.least_gain) < taken;
  };
  const auto goes_on = [&](const Terms& s, const Term& count) {
    const Term left = excess(s);
    const auto keeps_pace = [&](double deadline, double share_of_digits) {
      return either(count < deadline, left < std::pow(limits.epsilon, share_of_digits - 1));
    };
    Term hopeful = both(keeps_pace(limits.patience / 3, 0.3), keeps_pace(limits.patience, 0.7));
    if (limits.least_gain > 0) hopeful = both(hopeful, has_gain(s));
    return both(left > 1.0, both(count < limits.most_iterations, hopeful));
  };
  const auto with_vectors = [](Terms state, const Bidiagonal& next) {
    state.insert(state.end(), {next.v, next.u.top});
    if (next.u.bottom) state.push_back(*next.u.bottom);
    return state;
  };

  const auto step = [&](const Terms& s) {
    Stacked long_u = B.times(s[v]);
    long_u.top = long_u.top - s[u_top] * s[alpha_over_beta];
    if (long_u.bottom) long_u.bottom = *long_u.bottom - s[u_bottom] * s[alpha_over_beta];
    const Bidiagonal next(B, long_u, s[v]);

    const PlaneRotation p(s[alpha_bar], next.beta);
    const Term theta = p.sine * next.alpha;
    const Term theta_bar = s[s_bar] * p.radius;
    const PlaneRotation p_bar(s[c_bar] * p.radius, theta);
    const Term next_zeta = p_bar.cosine * s[zeta_bar];
    const Term next_h_bar = s[h] - s[h_bar] * (theta_bar * p.radius / (s[rho] * s[rho_bar]));

    const PlaneRotation p_tilde(s[rho_d], theta_bar);
    const Term next_beta_dd = p.sine * s[beta_dd] * -1.0;
    const Term next_beta_d = p_tilde.cosine * p.cosine * s[beta_dd] - p_tilde.sine * s[beta_d];
    const Term next_rho_d = p_tilde.cosine * p_bar.radius;
    const Term next_tau = (s[zeta] - s[theta_tilde] * s[tau_tilde]) / p_tilde.radius;
    const Term next_theta = p_tilde.sine * p_bar.radius;
    const Term gap = next_beta_d - (next_zeta - next_theta * next_tau) / next_rho_d;

    return with_vectors(
        {next.alpha_over_beta(), p.cosine * next.alpha, p.radius, p_bar.radius, p_bar.cosine,
         p_bar.sine, next_zeta, p_bar.sine * s[zeta_bar] * -1.0, next_beta_dd, next_beta_d,
         next_rho_d, next_tau, next_theta, root(gap * gap + next_beta_dd * next_beta_dd),
         s[z] + next_h_bar * (next_zeta / (p.radius * p_bar.radius)),
         next.v - s[h] * (theta / p.radius), next_h_bar},
        next);
  };

  const Term one = Item(1.0);
  const Term zero = Item(0.0);
  const Term zeros = zero_vector(B.matrix.element(), B.matrix.cols());
  const FinishedLoop end =
      iterate_counting(with_vectors({first.alpha_over_beta(), first.alpha, one, one, one, zero,
                                     zero, first.alpha * first.beta, first.beta, zero, one, zero,
                                     zero, first.beta, zeros, first.v, zeros},
                                    first),
                       goes_on, step, {tell, [](const Terms& s) { return s[residual]; }});
  return {end.state[z], end.iterations, excess(end.state)};
}

}  // namespace lazysparse::detail::solvers
