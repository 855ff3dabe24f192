#include "runtime/solvers/ending.hpp"

namespace lazysparse::detail::solvers {

Explanation explanation_of(Ending ending) {
  constexpr std::string_view choose_freely = "Leave the method to solve, or choose lu.";
  constexpr std::string_view allow_more =
      "Raise max_iterations, ask for less accuracy, or choose a direct method.";
  switch (ending) {
    case Ending::solved: return {"converged"};
    case Ending::solved_to_rounding:
      return {"rounding puts the tolerance out of reach, but the backward error is at its level"};
    case Ending::unchecked: return {"the tolerance is not met, but the options ask for no check"};
    case Ending::not_hermitian: return {"the matrix is not symmetric (Hermitian)", choose_freely};
    case Ending::not_definite: return {"the matrix is not positive definite", choose_freely};
    case Ending::not_triangular:
      return {"the matrix is not triangular",
              "Use tril(A) or triu(A), or leave the method to solve."};
    case Ending::not_tridiagonal: return {"the matrix is not tridiagonal", choose_freely};
    case Ending::bad_pivot:
      return {"a pivot is too small, and these factors cannot exchange it", choose_freely};
    case Ending::cancelled:
      return {"the progress callback cancelled it", "Use try_solve to keep the best attempt."};
    case Ending::singular:
      return {"the matrix is singular to working precision",
              "Give its null space, leave the method to solve, or use lstsq."};
    case Ending::breakdown: return {"the iteration broke down", choose_freely};
    case Ending::too_slow: return {"it converges too slowly", allow_more};
    case Ending::iteration_limit: return {"it did not converge within max_iterations", allow_more};
    case Ending::stalled:
      return {"the residual stopped falling", "Ask for less accuracy, or choose another method."};
    case Ending::too_large:
      return {"the factors would not fit in memory",
              "Choose an iterative method, with a higher max_iterations or a looser tolerance."};
    case Ending::no_hierarchy:
      return {"the levels of multigrid do not shrink, or outgrow 32-bit indices",
              "Leave the preconditioner to solve, or choose jacobi."};
    case Ending::no_room:
      return {"the iteration or its preconditioner would not fit in memory",
              "Free some values, give the context more memory, or choose jacobi."};
    case Ending::overflow:
      return {"the solution overflows",
              "Scale the system, or, if it is in single precision, use double."};
    case Ending::rank_deficient:
      return {"the matrix does not have full rank, or nearly so",
              "Leave the method to lstsq, or give a damping."};
    case Ending::uneven_rows:
      return {"the rows differ too much in size for this method to be accurate",
              "Leave the method to lstsq, choose lu, or give a damping."};
    case Ending::uneven_and_too_large:
      return {
          "the rows differ too much in size for an iteration, and factors that could cope would "
          "take too much memory or time",
          "Give the context more memory, even out the weights, or give a damping."};
    case Ending::inconsistent:
      return {
          "the matrix is singular to working precision, and the right-hand side is not in its "
          "range, or rounding keeps the residual above the tolerance",
          "Use lstsq for a least-squares solution, give the null space, loosen the tolerance, or, "
          "if the system is in single precision, use double."};
    case Ending::ill_conditioned:
      return {"the matrix is so close to singular that refinement does not converge",
              "Use lstsq with damping or a rank tolerance, or a looser tolerance."};
    case Ending::tolerance_out_of_reach:
      return {"rounding puts the tolerance out of reach",
              "Loosen the tolerance, or leave it out to accept the best that rounding allows."};
  }
  return {};
}

}  // namespace lazysparse::detail::solvers
