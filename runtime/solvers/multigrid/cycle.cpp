#include <algorithm>

#include "runtime/solvers/multigrid/hierarchy.hpp"
#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// The eigenvalues of weights * matrix are in [0, 1], and no choice here amplifies any of them.
std::vector<double> dampings_at(std::size_t depth, std::size_t levels) {
  // A V-cycle loses a little at each level. A deep one makes up for it where sweeps move few
  // bytes, with the two of a Chebyshev polynomial.
  if (levels >= 4 && depth >= 2) return {1.2, 2.95};
  return {depth == 0 ? 1.75 : 1.85};
}

Term cycle_from(std::size_t depth, const Hierarchy& hierarchy, Engine& engine, const Term& b) {
  if (depth == hierarchy.levels.size()) return hierarchy.coarsest_inverse.term(engine) * b;
  const Level& level = hierarchy.levels[depth];
  const Term A = level.matrix.term(engine);
  const Term weights = level.weights.term(engine);
  const std::vector<double> dampings = dampings_at(depth, hierarchy.levels.size());

  Term x = weights * b * dampings.front();
  const auto sweep = [&](double damping) { x = x + weights * (b - A * x) * damping; };
  std::for_each(dampings.begin() + 1, dampings.end(), sweep);
  const Term coarse_b = level.restriction.term(engine) * (b - A * x);
  x = x + level.prolongation.term(engine) * cycle_from(depth + 1, hierarchy, engine, coarse_b);
  std::for_each(dampings.rbegin(), dampings.rend(), sweep);
  return x;
}

}  // namespace

Term Hierarchy::cycle(Engine& engine, const Term& b) const {
  return cycle_from(0, *this, engine, b);
}

}  // namespace lazysparse::detail::solvers
