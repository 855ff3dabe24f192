// Rough costs of the methods, from counts alone, so that choices are repeatable. Only their ratios
// matter.
#pragma once

#include <lazysparse/solve_report.hpp>

#include "compiler/operation.hpp"
#include "compiler/summary.hpp"
#include "compiler/target.hpp"
#include "runtime/solvers/host/factors.hpp"

namespace lazysparse::detail::solvers {

/// Up to this many unknowns, factors cost little whatever the pattern.
inline constexpr std::int64_t small_size = 2000;

/// In time, on one pattern.
inline constexpr double lu_over_cholesky = 4;

/// Whether a matrix like `shape` with so many entries leaves room for the copies that factoring
/// takes.
[[nodiscard]] bool fits_for_factoring(double entries, const Shape& shape, const Target& target);

/// Of an iteration with one product.
[[nodiscard]] double iteration_seconds(const Summary& matrix, const Target& target,
                                       Preconditioner preconditioner);
/// How many of those take so long; at least a few hundred, or with multigrid a few dozen.
[[nodiscard]] std::int64_t affordable_iterations(
    double seconds, const Summary& matrix, const Target& target,
    Preconditioner preconditioner = Preconditioner::jacobi);

inline constexpr double typical_multigrid_iterations = 25;
/// With `has_patterns`, only the values of the levels are to be made.
[[nodiscard]] double multigrid_setup_seconds(const Summary& matrix, const Target& target,
                                             bool has_patterns);

/// Rounding delays an iteration that would be exact after `size` steps, but rarely by more.
[[nodiscard]] constexpr std::int64_t default_iterations(std::int64_t size) {
  return 10 * size + 1000;
}

/// Before any analysis: as if the pattern came from a mesh in the plane, which is the best case.
[[nodiscard]] double hopeful_factoring_seconds(const Summary& matrix, Rank rank,
                                               const Target& target);
[[nodiscard]] double factoring_seconds(const host::Fill& fill);

}  // namespace lazysparse::detail::solvers
