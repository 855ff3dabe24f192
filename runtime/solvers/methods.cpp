#include "runtime/solvers/methods.hpp"

#include <lazysparse/errors.hpp>

#include "runtime/solvers/direct/direct.hpp"
#include "runtime/solvers/incomplete/incomplete.hpp"
#include "runtime/solvers/least_squares/square_qr.hpp"
#include "runtime/solvers/multigrid/attempt.hpp"
#include "runtime/solvers/structured/substitution.hpp"
#include "runtime/solvers/structured/tridiagonal.hpp"

namespace lazysparse::detail::solvers {
namespace {

Outcome iterate_with_incomplete_factors(const System& system, const Goal& goal,
                                        IterativeMethod method,
                                        const std::optional<Candidate>& start) {
  try {
    auto inverse = incomplete_inverse(system, method.preconditioner);
    if (const Ending* defect = std::get_if<Ending>(&inverse)) return {*defect, start};
    method.inverse = std::get<LinearMap>(std::move(inverse));
  } catch (const OutOfMemory& error) {
    system.note_refusal(error);
    return {Ending::no_room, start};
  }
  return solve_iteratively(system, goal, method, start);
}

}  // namespace

Prepared prepare(const System& system, const Rung& rung, const SolveOptions& options) try {
  const double tolerance = tolerance_of(options, system.written.element());
  switch (rung.method) {
    case Method::triangular: return prepare_substitution(system);
    case Method::tridiagonal: return prepare_tridiagonal(system, options.check);
    case Method::ldl: return prepare_ldl(system, options.check);
    case Method::qr: return prepare_qr(system, options.check);
    case Method::cholesky:
      // Who asks for it by name wants to hear of a matrix that is negative definite.
      if (options.method == Method::cholesky && system.survey->passes_as_hermitian &&
          !(system.survey->greatest_diagonal > 0)) {
        return Ending::not_definite;
      }
      return rung.regularised ? prepare_shifted_cholesky(system, tolerance)
                              : prepare_cholesky(system, options.check);
    default:
      return rung.regularised ? prepare_regularised_lu(system, tolerance)
                              : prepare_lu(system, options.check);
  }
} catch (const OutOfMemory& error) {
  if (rung.method == Method::triangular) throw;  // nothing is leaner
  system.note_refusal(error);
  return Ending::too_large;
}

Outcome iterate(const System& system, const Goal& goal, IterativeMethod method,
                const std::optional<Candidate>& start) {
  if (const auto defect = unfitness(*system.survey, method)) return {*defect};
  switch (method.preconditioner) {
    case Preconditioner::amg: return solve_with_multigrid(system, goal, method, start);
    case Preconditioner::ilu:
    case Preconditioner::ic:
      return iterate_with_incomplete_factors(system, goal, std::move(method), start);
    default: return solve_iteratively(system, goal, method, start);
  }
}

}  // namespace lazysparse::detail::solvers
