#include "runtime/solvers/iterative_corrector.hpp"

#include <cmath>

#include "runtime/language/linear_operator.hpp"
#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/krylov/preconditioners.hpp"
#include "runtime/solvers/multigrid/hierarchy.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Further than this, the recurrences no longer say anything about the true residual.
constexpr double deepest_reduction = 1e-15;

/// What an iteration is told about the system. Only `may_copy` changes the plan.
struct Numbers {
  /// Of the matrix; negative if that is negative definite.
  double size = 1;
  double norm = 1;
  double reduction = 0.5;
  double singular_distance = 0;
  std::int64_t breakdowns = 0;
  /// Chebyshev may work on a copy in single precision.
  bool may_copy = false;
};

bool needs_hermitian(Method method) { return method == Method::cg || method == Method::minres; }

/// Whether the method, or its preconditioner, is for matrices that are about definite.
bool needs_one_sign(const IterativeMethod& method) {
  const Preconditioner choice = method.preconditioner;
  return method.method == Method::cg || choice == Preconditioner::amg ||
         choice == Preconditioner::chebyshev || choice == Preconditioner::ic ||
         (method.method == Method::minres &&
          (choice == Preconditioner::block_jacobi || choice == Preconditioner::ilu));
}

/// Relative to `size`.
Term jacobi_diagonal(Method method, const Term& diagonal, const Term& row_sizes, double size) {
  if (method == Method::cg) {
    const Term relative = magnitude(diagonal / size);
    return where(relative > 0.0, relative, 1.0);  // the row of a zero is empty
  }
  // Without definiteness a diagonal entry may say nothing about its row.
  const Term usable = where(magnitude(diagonal) > row_sizes * 0.05, diagonal, row_sizes) / size;
  return method == Method::minres ? magnitude(usable) : usable;
}

/// MINRES needs it positive definite, and the matrix does not tell the sign of a user's.
Term scale_of_inverse(const IterativeMethod& method, const Term& b, double size) {
  if (method.method != Method::minres || method.preconditioner != Preconditioner::user)
    return Item(size);
  return where(real_dot(b, method.inverse(b)) < 0.0, -std::abs(size), std::abs(size));
}

LinearMap polynomial_for(Method method, const KrylovProblem& problem, const Term& row_sizes,
                         bool may_copy) {
  const Term& A = problem.matrix;
  // An operator's sizes are estimates, and an eigenvalue above them makes the polynomial
  // indefinite.
  constexpr double margin = 2;
  if (is_operator(A)) return chebyshev(problem, row_sizes * margin, cautious_chebyshev_products);
  if (method != Method::cg) return chebyshev(problem, row_sizes, cautious_chebyshev_products);
  return may_copy && A.rank() == Rank::sparse ? chebyshev_in_single(problem, row_sizes)
                                              : chebyshev(problem, row_sizes, chebyshev_products);
}

bool suits_a_copy(const Term& matrix, const Summary& pattern, const Target& target) {
  return is_worth_copying(pattern) && has_room_for_multigrid(shape_of(matrix), pattern, target);
}

bool may_copy_in_single(const System& system) {
  // Divided by rows that differ more, a residual could leave the range.
  constexpr double widest_spread = 1e12;
  return system.survey->greatest_sum <= widest_spread * system.survey->least_positive_sum &&
         suits_a_copy(system.matrix, system.facts.summary, system.engine.target);
}

KrylovResult build_iteration(const Term& matrix, const Term& diagonal, const Term& row_sizes,
                             const Term& b, const IterativeMethod& method, const Numbers& numbers) {
  const bool is_scaled = method.preconditioner != Preconditioner::none;
  KrylovProblem problem{
      .matrix = matrix,
      .scale = 1 / numbers.size,
      .b = b / numbers.norm,
      .diagonal = is_scaled ? jacobi_diagonal(method.method, diagonal, row_sizes, numbers.size)
                            : constant(Element::f64, 1),
      .preconditioner = {},
      .reduction = std::max(numbers.reduction, deepest_reduction),
      .most_iterations = static_cast<double>(method.most_iterations),
      .patience = static_cast<double>(method.patience),
      .early_patience = static_cast<double>(method.early_patience),
      .singular_distance = numbers.singular_distance,
      .restart = method.restart,
      .shadow = 16 + numbers.breakdowns,
      .tell = method.tell};
  if (method.hierarchy != nullptr) {
    Engine& engine = *engine_of(diagonal);
    problem.matrix = method.hierarchy->finest.term(engine);
    problem.scale = 1;
    problem.preconditioner = [&](const Term& r) { return method.hierarchy->cycle(engine, r); };
  } else if (method.preconditioner == Preconditioner::block_jacobi) {
    problem.preconditioner = block_jacobi(problem, method.block_size);
  } else if (method.preconditioner == Preconditioner::chebyshev) {
    problem.preconditioner = polynomial_for(method.method, problem,
                                            row_sizes / std::abs(numbers.size), numbers.may_copy);
  } else if (method.inverse) {
    const Term scale = scale_of_inverse(method, problem.b, numbers.size);
    problem.preconditioner = [&, scale](const Term& r) { return method.inverse(r) * scale; };
  }
  KrylovResult result = method.method == Method::cg       ? conjugate_gradients(problem)
                        : method.method == Method::minres ? minres(problem)
                        : method.method == Method::gmres  ? gmres(problem)
                                                          : bicgstab(problem);
  result.x = result.x * (numbers.norm / numbers.size);
  return result;
}

}  // namespace

Term IterativeCorrector::correct(const Term& residual, double norm, double reduction) {
  const Survey& survey = *system_.survey;
  IterativeMethod rest = method_;
  rest.most_iterations -= iterations_;
  if (method_.tell) {
    rest.tell = [&](std::int64_t iterations, double left) {
      is_cancelled_ = !method_.tell(iterations_ + iterations, left * norm / rhs_norm_);
      return !is_cancelled_;
    };
  }
  reduction_ = reduction;
  const double size = needs_one_sign(method_) ? survey.extreme_diagonal() : survey.greatest_sum;
  const KrylovResult result = build_iteration(
      system_.matrix, survey.diagonal.term(system_.engine), system_.row_sizes(), residual, rest,
      {size, norm, reduction, zero_curvature(), breakdowns_, may_copy_in_single(system_)});
  progress_ = stacked(
      {result.iterations, result.excess, result.curvature, result.least_residual, result.stalled});
  untyped::evaluate({result.x, *progress_});
  return result.x;
}

std::optional<Ending> IterativeCorrector::shortfall() {
  const std::vector<double> progress = read_doubles(*progress_);
  iterations_ += static_cast<std::int64_t>(progress[0]);
  const double excess = progress[1];
  const double curvature = progress[2];
  const double least_residual = progress[3];
  if (is_cancelled_) return Ending::cancelled;
  if (excess <= 1) return std::nullopt;
  if (!std::isfinite(excess)) return Ending::breakdown;
  if (curvature < -zero_curvature()) return Ending::not_definite;
  if (curvature <= zero_curvature()) {
    // It has found a null vector, and the residual cannot get past its component along that.
    const bool is_stuck = curvature > 0 && least_residual > 10 * reduction_;
    return is_stuck ? Ending::inconsistent : Ending::singular;
  }
  if (iterations_ >= method_.most_iterations) return Ending::iteration_limit;
  return progress[4] > 0 ? Ending::stalled : Ending::too_slow;
}

double IterativeCorrector::zero_curvature() const {
  const Survey& survey = *system_.survey;
  const double spread = survey.least_positive_sum / survey.greatest_sum;
  return singular_distance(system_.data_element) *
         (method_.preconditioner == Preconditioner::none ? spread : 1);
}

std::optional<Ending> unfitness(const Survey& survey, const IterativeMethod& method) {
  if (needs_hermitian(method.method) && !survey.passes_as_hermitian) return Ending::not_hermitian;
  if (needs_one_sign(method) && !survey.diagonal_has_one_sign()) return Ending::not_definite;
  return std::nullopt;
}

Term outline_iteration(const Term& matrix, const Term& b, const IterativeMethod& method,
                       const Target& target) {
  const auto [row_sizes, diagonal] = row_measures(matrix);
  return build_iteration(matrix, diagonal, row_sizes, b, method,
                         {.may_copy = suits_a_copy(matrix, facts_of(matrix).summary, target)})
      .x;
}

}  // namespace lazysparse::detail::solvers
