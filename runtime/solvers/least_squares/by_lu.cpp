// The augmented system has the conditioning of A and not its square, and a solution with a small
// componentwise backward error is as good as that of QR (Bjorck). With B = A / sizes:
//   tall: [alpha / weights^2, B; B', 0] [y; x] = [b / sizes; 0]
//   wide: [alpha, B'; B, 0] [x; y] = [0; b / sizes]
#include <cmath>

#include "runtime/solvers/answer.hpp"
#include "runtime/solvers/direct/direct.hpp"
#include "runtime/solvers/direct/factoring_cost.hpp"
#include "runtime/solvers/least_squares/problem.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// The best is the least singular value of B. Refinement makes up for four digits either way.
constexpr double alpha = 0x1p-13;

struct Augmented final : Datum {
  Augmented(const Term& system, const Term& row_sizes) : matrix(system), sizes(row_sizes) {}
  [[nodiscard]] std::int64_t bytes() const override { return matrix.bytes() + sizes.bytes(); }

  Kept matrix;
  Kept sizes;
};

bool is_wide(const Term& matrix) { return matrix.rows() < matrix.cols(); }

std::shared_ptr<const Augmented> augment(const Term& A) {
  const Element element = A.element();
  const Term sums = apply_magnitudes(A, uniform_vector(A.cols(), 1.0));
  const Term typical = nearest_power_of_two(typical_size(sums));
  // Light rows of a tall matrix stay light: scaled up, they would make all others look like
  // constraints, and more of those than there are unknowns.
  const Term sizes = computed(
      where(sums > (is_wide(A) ? Item(0.0) : Item(typical)), nearest_power_of_two(sums), typical));
  const Term B = computed(untyped::diag(untyped::cast(1.0 / sizes, element)) * as_sparse(A));

  const Term lightness = is_wide(A) ? uniform_vector(A.cols(), 1.0) : typical / sizes;
  const Term corner = untyped::diag(untyped::cast(lightness * lightness * alpha, element));
  const Term tall = is_wide(A) ? untyped::adjoint(B) : B;
  const Term zeros = untyped::zeros(Rank::sparse, element, tall.cols(), tall.cols());
  return std::make_shared<Augmented>(
      untyped::block({{corner, tall}, {untyped::adjoint(tall), zeros}}), sizes);
}

/// Inverse iteration for the last `count` unknowns ends near a null vector of the tall block, if
/// there is one. The augmented matrix itself need not look singular then, entry by entry.
bool lacks_rank(const System& system, Corrector& factors, std::int64_t count, Element element) {
  const Term zeros = zero_vector(system.matrix.element(), system.size - count);
  Term z = untyped::vstack({zeros, untyped::cast(random_vector(count, 0) - 0.5, zeros.element())});
  for (int step = 0; step < 2; ++step) {
    const Term tail = entries_of(factors.correct(z, 1, 0), zeros.rows(), count);
    z = computed(untyped::vstack({zeros, tail / length(tail)}));
  }
  const auto lengths =
      read_scalars({length(apply_by_parts(system.matrix, z) / system.row_sizes()),
                    length(apply_magnitudes(system.matrix, magnitude(z)) / system.row_sizes())});
  // Below this, the square of a singular value is lost against alpha.
  const double least_resolved = std::sqrt(alpha * double_epsilon);
  return !(lengths[0] > std::max(least_resolved, 8 * epsilon_of(element)) * lengths[1]);
}

}  // namespace

Fit fit_by_lu(const LeastSquares& problem, const Term& b) {
  Engine& engine = problem.engine;
  const Term& A = problem.matrix;
  const auto augmented = find_or_make<Augmented>(engine, key_for("augmented", problem.key),
                                                 [&] { return augment(problem.formed()); });
  const System system(engine, augmented->matrix.term(engine));
  const Prepared prepared = prepare_lu(system, true);
  if (const Ending* defect = std::get_if<Ending>(&prepared)) {
    Fit failure{*defect == Ending::singular ? Ending::rank_deficient : *defect};
    if (*defect == Ending::too_large)
      failure.figures = copies_figures(engine, known_cost(system, Method::lu).entries, A.element());
    return failure;
  }

  Corrector& factors = *std::get<std::unique_ptr<Corrector>>(prepared);
  if (lacks_rank(system, factors, problem.is_wide() ? A.rows() : A.cols(), problem.element))
    return {Ending::rank_deficient};

  // Of length 1, since y and the growth of the factors are far larger than x.
  const Term load = problem.padded(b) / augmented->sizes.term(engine);
  const Term unit = computed(nearest_power_of_two(length(load)));
  const Term scaled = load / unit;
  const Term zeros = zero_vector(A.element(), A.cols());
  Goal goal(system,
            untyped::vstack(problem.is_wide() ? Terms{zeros, scaled} : Terms{scaled, zeros}), {});
  goal.tolerance = 0;  // only the backward error will do
  const Outcome outcome = refine(system, goal, factors);
  if (!is_success(outcome.ending)) return {Ending::rank_deficient};
  return {Ending::solved,
          entries_of(outcome.best->x, problem.is_wide() ? 0 : scaled.rows(), A.cols()) * unit};
}

}  // namespace lazysparse::detail::solvers
