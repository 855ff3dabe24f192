#include "runtime/solvers/null_space.hpp"

#include <fmt/format.h>

#include <cmath>
#include <lazysparse/errors.hpp>

#include "runtime/language/linear_operator.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {

NullSpace::NullSpace(const System& system, const Term& vectors)
    : annihilates_adjoint_(system.survey->hermitian || has_adjoint(system.matrix)) {
  const bool needs_adjoint = annihilates_adjoint_ && !system.survey->hermitian;
  const double negligible = std::sqrt(epsilon_of(system.data_element));
  for (std::int64_t j = 0; j < vectors.cols(); ++j) {
    const Term given = in_double(column_of(vectors, j));
    const Term fresh = removed_from(removed_from(given));  // twice, to be orthogonal after rounding
    const Term unit = fresh / length(fresh);
    const auto leftover = [&](const Term& matrix) {
      return length(apply_by_parts(matrix, unit) / system.row_sizes());
    };
    const Term energy = magnitude(untyped::dot(unit, apply_by_parts(system.matrix, unit))) /
                        real_dot(unit, unit * system.row_sizes());
    const auto measures = read_scalars(
        {length(given), length(fresh), leftover(system.matrix),
         leftover(needs_adjoint ? untyped::adjoint(system.matrix) : system.matrix), energy},
        {unit});
    require_finite(measures[0], "solve", "null space");
    if (measures[1] <= negligible * measures[0]) {
      throw InputError(fmt::format(
          "solve: column {} of the null space is zero, or depends on the others. Leave it out.",
          j));
    }
    if (measures[2] > negligible) {
      throw InputError(fmt::format(
          "solve: column {} of the null space is no null vector: the matrix leaves {:.3g} of it, "
          "relative to its rows. Check the boundary conditions.",
          j, measures[2]));
    }
    annihilates_adjoint_ &=
        measures[3] <= 4 * (measures[2] + singular_distance(system.data_element));
    // An error in a null vector enters this squared, but the shift of a regular matrix in full.
    // The bound leaves room for entries that were saved with nine digits.
    annihilates_adjoint_ &= measures[4] <= std::max(32 * epsilon_of(system.data_element), 1e-9);
    basis_.push_back(unit);
  }
}

Term NullSpace::removed_from(Term x) const {
  for (const Term& unit : basis_) x = x - unit * untyped::dot(unit, x);
  return x;
}

Term NullSpace::reachable_part(const Term& b) const {
  if (!annihilates_adjoint_) return b;
  const Term rest = removed_from(removed_from(b));
  return where(length(rest) < length(b) * (8 * double_epsilon), 0.0,
               rest);  // only rounding is left
}

}  // namespace lazysparse::detail::solvers
