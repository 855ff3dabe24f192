#include "runtime/solvers/singularity.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/language/linear_operator.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {

bool is_safely_dominant(const System& system) {
  const double rounding = 100 * singular_distance(system.data_element) +
                          4 * double_epsilon * as_double(system.facts.summary.longest_row);
  return !is_operator(system.matrix) && !system.survey->diagonal_has_zero &&
         2 * system.survey->least_share - 1 > rounding;
}

// Two steps of the power method for |A| |inverse(A)|. The first finds the null vector. The second
// shows its full growth if its right-hand side has the signs of the adjoint's null vector, which
// for a Hermitian matrix is the same one. Otherwise random signs come within a small factor of it,
// for errors that are themselves random.
Sensitivity sensitivity_of(const System& system, const Inverse& inverse) {
  if (is_safely_dominant(system)) return {false, 1 / (2 * system.survey->least_share - 1)};
  const Term& A = system.matrix;
  const Term sizes = system.row_sizes();
  const auto random = [&](int stream) { return random_vector(system.size, stream) - 0.5; };
  const auto solve = [&](const Term& b) {
    return computed(inverse(untyped::cast(b, A.element())));
  };
  const Term load = untyped::cast(random(0) * sizes, A.element());
  const Term first = solve(load);
  const Term terms = apply_magnitudes(A, magnitude(first));
  // Normalised, so that the second solve overflows no sooner than the first.
  const Term unit_terms = terms / length(terms / sizes);
  const double first_size = read_scalars({length(terms / sizes)}, {unit_terms}).front();
  // Whatever the size, fewer than one random load in a million grows this much less than the worst.
  constexpr double least_share_of_growth = 1e-7;
  const double distance = singular_distance(system.data_element);
  if (first_size > 0 && first_size * distance < least_share_of_growth) {
    constexpr double typical_load = 0.25;
    return {false, first_size / typical_load};
  }

  const auto size_of = [&](const Term& x) {
    return read_scalars({length(apply_magnitudes(A, magnitude(x)) / sizes)}).front();
  };
  const auto growth = [&](const Term& signs) { return size_of(solve(signs * unit_terms)); };

  // The null vector of a saddle point has no terms in the rows where its adjoint's lives, so the
  // second step misses it. But refinement would add as much of it again.
  constexpr double suspicious_size = 1e8;
  if (first_size > suspicious_size &&
      size_of(solve(load - apply_by_parts(A, first)) - first) < first_size / 2)
    return {true};

  const double own = growth(phase(first) * (random(1) + 1.0));
  if (!(own * distance < 1)) return {true};
  if (system.survey->hermitian || own * std::sqrt(distance) < 1) return {false};
  const double wider = distance + 4 * epsilon_of(system.data_element);
  return {std::ranges::any_of(std::array{2, 3, 4}, [&](int stream) {
    return !(growth(phase(random(stream))) * wider < 1);
  })};
}

}  // namespace lazysparse::detail::solvers
