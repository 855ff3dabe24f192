// Rough costs of the methods, from counts alone, so that choices are repeatable. Only their ratios
// matter.
#pragma once

#include <lazysparse/solve_report.hpp>

#include "runtime/solvers/direct/factoring_cost.hpp"
#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {

/// Up to this many unknowns, factors cost little whatever the pattern.
inline constexpr std::int64_t small_size = 2000;

/// In seconds. Infinite for factors that would not fit.
struct Cost {
  /// For a pattern.
  double once = 0;
  /// For a set of values.
  double setup = 0;
  /// For an iteration, or for a checked solve with factors.
  double step = 0;
  /// Of factors, for each right-hand side after the first.
  double step_in_block = 0;

  [[nodiscard]] double first_seconds(double steps) const { return once + setup + steps * step; }
};

/// With nothing done yet, and from the summary alone.
[[nodiscard]] Cost hopeful_cost(const Shape& shape, const Summary& matrix, const Target& target,
                                Method method, Preconditioner preconditioner);
/// Sharper for a pattern whose analysis is in the cache, except in deterministic mode.
[[nodiscard]] Cost predicted_cost(const System& system, Method method,
                                  Preconditioner preconditioner);
/// Of a factorisation, whose analysis this does.
[[nodiscard]] Cost cost_after_analysis(const System& system, Method method);

/// Of an iteration of CG.
[[nodiscard]] double iteration_seconds(const Summary& matrix, const Target& target,
                                       Preconditioner preconditioner);

[[nodiscard]] inline bool has_long_rows(const Summary& matrix) { return matrix.longest_row > 128; }

/// Whether Chebyshev gets a copy in single precision. Longer rows may be cheaper left unformed.
[[nodiscard]] inline bool is_worth_copying(const Summary& matrix) {
  return matrix.entries <= 32 * as_double(matrix.rows);
}

/// The iterations with Jacobi that one with Chebyshev replaces, if row sums bound the spectrum
/// well.
inline constexpr double chebyshev_gain = 6.2;
/// However easy the system, CG with Chebyshev takes this many iterations for a digit.
inline constexpr double chebyshev_best_pace = 0.9;

/// Rounding delays an iteration that would be exact after `size` steps, but rarely by more.
[[nodiscard]] constexpr std::int64_t default_iterations(std::int64_t size) {
  return 10 * size + 1000;
}

}  // namespace lazysparse::detail::solvers
