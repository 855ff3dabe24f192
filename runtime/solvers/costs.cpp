#include "runtime/solvers/costs.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/solvers/incomplete/incomplete.hpp"
#include "runtime/solvers/request.hpp"
#include "runtime/solvers/singularity.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Of the loop of an iteration.
constexpr double planning_seconds = 2e-3;

/// Passes over a matrix and over vectors, in some launches.
double pass_seconds(const Summary& matrix, const Target& target, double products, double vectors,
                    double launches) {
  const double bytes = 12 * products * matrix.entries + 8 * vectors * as_double(matrix.rows);
  const double working_set = 12 * matrix.entries + 48 * as_double(matrix.rows);
  if (target.is_gpu()) return 2.8e-6 * launches + bytes / (working_set < 4e7 ? 6e12 : 3e12);
  const bool fits_in_cache = working_set < 2e7;
  return 1.3e-6 * launches + bytes / (fits_in_cache ? 3e10 : 1.5e10);
}

double chebyshev_seconds(const Summary& matrix, const Target& target) {
  constexpr double launches = 11;
  if (!is_worth_copying(matrix) || has_long_rows(matrix)) {
    return pass_seconds(matrix, target, 8, 45, launches);
  }
  // Then a product may wait for entries of the vector, and a smaller matrix saves less.
  const bool may_be_scattered =
      matrix.exact && 2 * std::max(matrix.below, matrix.above) > matrix.rows;
  return may_be_scattered ? pass_seconds(matrix, target, 6.5, 35, launches)
                          : pass_seconds(matrix, target, 4.2, 18.5, launches);
}

double multigrid_levels(const Summary& matrix) {
  return std::max(1.0, std::log10(as_double(matrix.rows) + 1) - 1.5);
}

/// Each level costs launches, and at first also plans and waits for the sizes of patterns.
Cost multigrid_setup(const Summary& matrix, const Target& target) {
  const double levels = multigrid_levels(matrix);
  const double pass = pass_seconds(matrix, target, 1, 11, 0);
  if (target.is_gpu()) return {4.3e-3 * levels + 100 * pass, 2e-4 * levels + 30 * pass};
  return {2.5e-3 * levels + 140 * pass, 1e-4 * levels + 60 * pass};
}

/// Before the width of the elements is counted.
Cost iteration_cost(const Summary& matrix, const Target& target, Method method,
                    Preconditioner preconditioner, const IncompleteCost& incomplete) {
  Cost cost = preconditioner == Preconditioner::amg ? multigrid_setup(matrix, target) : Cost{};
  cost.step = iteration_seconds(matrix, target, preconditioner);
  if (preconditioner == Preconditioner::ilu || preconditioner == Preconditioner::ic) {
    cost = {incomplete.first_setup - incomplete.setup, incomplete.setup,
            cost.step + incomplete.apply};
  }
  if (preconditioner == Preconditioner::chebyshev) {
    cost = {planning_seconds, pass_seconds(matrix, target, 3, 4, 4), cost.step};
  }
  if (method == Method::bicgstab) cost.step = 2 * cost.step + pass_seconds(matrix, target, 0, 0, 2);
  if (method == Method::minres) cost.step += pass_seconds(matrix, target, 0, 9, 2);
  if (method == Method::gmres) cost.step += pass_seconds(matrix, target, 0, 150, 40);
  return cost;
}

/// A solve probes new factors for singularity, unless the diagonal is dominant. Factors other than
/// Cholesky's take one more for their trial, and one to refine each solution.
Cost checked_cost(const FactoringCost& factoring, Method method, const Summary& matrix,
                  const Target& target, bool is_dominant = false) {
  if (!factoring.fits) return {0, std::numeric_limits<double>::infinity(), 0};
  const double solves = method == Method::cholesky ? 1 : 2;
  const double probes = is_dominant ? solves - 1 : solves;
  const double checked_solve = factoring.solve + pass_seconds(matrix, target, 0.5, 4, 7.5);
  return {
      factoring.analysis,
      factoring.numeric + probes * checked_solve + pass_seconds(matrix, target, 2, 12, 12 * solves),
      solves * checked_solve,
      solves * factoring.solve_in_block + pass_seconds(matrix, target, 1, 8, 0)};
}

Cost for_element(Cost cost, Element element) {
  if (is_complex_element(element)) cost.step *= 1.8;
  return cost;
}

}  // namespace

Cost hopeful_cost(const Shape& shape, const Summary& matrix, const Target& target, Method method,
                  Preconditioner preconditioner) {
  if (!is_iterative(method))
    return checked_cost(expected_cost(method, shape, matrix, target), method, matrix, target);
  return for_element(iteration_cost(matrix, target, method, preconditioner,
                                    expected_incomplete_cost(matrix, target)),
                     shape.element);
}

Cost predicted_cost(const System& system, Method method, Preconditioner preconditioner) {
  const Shape& shape = shape_of(system.matrix);
  const Summary& matrix = system.facts.summary;
  const Target& target = system.engine.target;
  const bool is_incomplete =
      preconditioner == Preconditioner::ilu || preconditioner == Preconditioner::ic;
  if (!is_iterative(method))
    return checked_cost(known_cost(system, method), method, matrix, target,
                        is_safely_dominant(system));
  if (target.deterministic || !is_incomplete)
    return hopeful_cost(shape, matrix, target, method, preconditioner);
  return for_element(
      iteration_cost(matrix, target, method, preconditioner, incomplete_cost(system)),
      shape.element);
}

Cost cost_after_analysis(const System& system, Method method) {
  Cost cost = checked_cost(analysed_cost(system, method), method, system.facts.summary,
                           system.engine.target, is_safely_dominant(system));
  cost.once = 0;
  return cost;
}

double iteration_seconds(const Summary& matrix, const Target& target,
                         Preconditioner preconditioner) {
  if (preconditioner == Preconditioner::chebyshev) return chebyshev_seconds(matrix, target);
  if (preconditioner != Preconditioner::amg) return pass_seconds(matrix, target, 1, 11, 3);
  // A GPU streams the finest level at its full rate, and keeps the others in its cache.
  const double passes = target.is_gpu() ? 2.5 : 5;
  return pass_seconds(matrix, target, passes, 11 * passes, 3 + 12 * multigrid_levels(matrix));
}

}  // namespace lazysparse::detail::solvers
