#include <bit>

#include "runtime/solvers/answer.hpp"
#include "runtime/solvers/least_squares/problem.hpp"
#include "runtime/solvers/least_squares/qr_factors.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {
namespace {

double default_rank_tolerance(const LeastSquares& problem) {
  const Term& A = problem.matrix;
  const std::int64_t longer = std::max(A.rows() + (problem.damping > 0 ? A.cols() : 0), A.cols());
  return 8 * epsilon_of(problem.element) + as_double(longer) * double_epsilon;
}

RankRule default_rule(const LeastSquares& problem) {
  // Each costs another factorisation of a matrix without full rank.
  constexpr double harmless_spread = 4;
  return {default_rank_tolerance(problem), problem.sizes->row_spread > harmless_spread,
          problem.sizes->column_spread > harmless_spread,
          std::max(problem.sizes->row_spread, problem.sizes->column_spread)};
}

// Uneven rows may be the mark of uneven columns, to which QR is blind. If they are weights instead,
// scaling the columns leaves them uneven, or the matrix ill-conditioned.
std::shared_ptr<QrFactors> trusted_sparse_qr(const LeastSquares& problem) {
  if (problem.is_wide_and_faintly_damped())
    return std::make_shared<QrFactors>(Ending::rank_deficient);
  const Term A = problem.formed();
  const auto tall = problem.is_wide() ? sizes_of(untyped::adjoint(A)) : problem.sizes;
  const double widest = widest_spread(A.element());
  const bool is_even = tall->row_spread <= widest;
  if (tall->has_weights_beyond(widest)) {
    return std::make_shared<QrFactors>(Ending::uneven_rows);
  }
  const double tolerance = default_rank_tolerance(problem);
  auto factors = sparse_qr(problem.engine, A, tolerance);
  if (factors->defect) return factors;
  // With a margin, so that the pivoted QR decides the doubtful cases.
  if (!(factors->least_singular_value > 16 * tolerance)) {
    return std::make_shared<QrFactors>(Ending::rank_deficient);
  }
  if (is_even || factors->least_singular_value * widest >= 1) return factors;
  return std::make_shared<QrFactors>(Ending::uneven_rows);
}

Fit fit_with(const QrFactors& factors, const LeastSquares& problem, const Term& b,
             const std::optional<Term>& so_far = {}) {
  if (factors.defect == Ending::too_large) {
    return {.ending = Ending::too_large, .figures = factors.figures(problem.engine)};
  }
  if (factors.defect) return {*factors.defect};
  return {Ending::solved, factors.solve(problem.engine, problem.padded(b, so_far))};
}

}  // namespace

Fit fit_by_dense_qr(const LeastSquares& problem, const Term& b,
                    std::optional<double> rank_tolerance) {
  ArtefactKey key = key_for("dense qr", problem.key);
  key.parameters.add(std::bit_cast<std::uint64_t>(rank_tolerance.value_or(-1)));
  const auto factors = find_or_make<QrFactors>(problem.engine, key, [&] {
    return dense_qr(problem.engine, problem.formed(), problem.norm(),
                    rank_tolerance ? RankRule{*rank_tolerance} : default_rule(problem));
  });
  return fit_with(*factors, problem, b);
}

bool is_weighted_without_rank(const LeastSquares& problem) {
  if (problem.is_wide() || problem.sizes->row_spread <= widest_spread(problem.element))
    return false;
  // Nearer to singular than LU of the augmented system resolves.
  constexpr double hopeless = 1e-12;
  const auto factors = sparse_qr(problem.engine, with_even_rows(problem.formed()), hopeless);
  return factors->defect ? factors->defect == Ending::rank_deficient
                         : factors->least_singular_value < hopeless;
}

Fit fit_by_sparse_qr(const LeastSquares& problem, const Term& b) {
  const auto factors = find_or_make<QrFactors>(problem.engine, key_for("sparse qr", problem.key),
                                               [&] { return trusted_sparse_qr(problem); });
  return refine_past_heavy_rows(problem, b, widest_spread(b.element()),
                                [&](const Term& rhs, const std::optional<Term>& so_far) {
                                  return fit_with(*factors, problem, rhs, so_far);
                                });
}

}  // namespace lazysparse::detail::solvers
