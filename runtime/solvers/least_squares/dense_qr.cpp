#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/solvers/least_squares/problem.hpp"
#include "runtime/solvers/least_squares/qr_factors.hpp"
#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {
namespace {

using ReflectionsPtr = std::shared_ptr<const Reflections>;

ReflectionsPtr reflections_of(Engine& engine, const Term& matrix, PivotLimit limit) {
  const Value entries = value_of(as_dense(matrix));
  return engine.backend.qr->factor(entries.values->items, matrix.rows(), matrix.cols(), limit);
}

/// With as many pivots as the rule gives the matrix. Null if the squares of some would underflow.
ReflectionsPtr revealing_rank(Engine& engine, const Term& A, RankRule rule) {
  const std::int64_t most = std::min(A.rows(), A.cols());
  ReflectionsPtr factors = reflections_of(engine, A, {rule.tolerance, most});
  const auto rank_of_scaled = [&](const Term& scaled) {
    return reflections_of(engine, scaled, {rule.tolerance, most})->rank;
  };
  const std::int64_t plain = factors->rank;
  std::int64_t rank = plain;
  if (plain < most && rule.ignores_weights) rank = rank_of_scaled(with_even_rows(A));
  if (rank < most && most == A.cols() && rule.ignores_column_scales) {
    const Term even_columns = untyped::adjoint(with_even_rows(untyped::adjoint(A)));
    if (rank_of_scaled(with_even_rows(even_columns)) == most) rank = most;
  }
  if (rank == plain) return factors;
  constexpr double widest_squarable_spread = 1e140;
  if (rank > plain && rule.spread > widest_squarable_spread) return nullptr;
  factors.reset();
  return reflections_of(engine, A, {0, rank});
}

ReflectionsPtr of_adjoint_of_r(Engine& engine, const Reflections& left) {
  const Array adjoint(*engine.backend.pool, left.table.items.element, left.cols * left.rank);
  engine.backend.qr->adjoint_of_r(adjoint.items, left);
  return engine.backend.qr->factor(adjoint.items, left.cols, left.rank, {0, left.rank});
}

Term applied(Engine& engine, QrUse use, const Reflections& factors, const Term& b) {
  const std::int64_t rows = use == QrUse::shortest ? factors.rows : factors.rank;
  const Value given = value_of(b);
  auto x = std::make_shared<Array>(*engine.backend.pool, b.element(), rows * b.cols());
  engine.backend.qr->apply(use, x->items, factors, given.values->items, b.cols());
  return make_value(engine.shared_from_this(), {b.rank(), b.element(), rows, b.cols()},
                    {std::move(x)});
}

/// The parts of an expression may cancel. If they nearly do, what is left may have underflowed.
std::shared_ptr<QrFactors> without_pivots(const Term& matrix) {
  if (read_scalars({untyped::norm_inf(matrix)}).front() != 0) {
    return std::make_shared<QrFactors>(Ending::rank_deficient);
  }
  auto factors = std::make_shared<QrFactors>();
  factors->full_rank = false;
  factors->solve = [unknowns = matrix.cols()](Engine&, const Term& b) {
    return computed(untyped::zeros(b.rank(), b.element(), unknowns, b.cols()));
  };
  return factors;
}

double dense_qr_bytes(const Shape& shape) {
  constexpr double copies = 4;
  return copies * as_double(shape.rows) * as_double(shape.cols) *
         as_double(size_of(double_element(shape.element)));
}

}  // namespace

bool dense_qr_fits(const Shape& shape, const Target& target) {
  return std::max(shape.rows, shape.cols) <= std::numeric_limits<std::int32_t>::max() &&
         dense_qr_bytes(shape) <= as_double(target.memory_bytes);
}

// With A = Q R, the solution is the shortest x for which R x = Q' b. Unless R is square, that takes
// the factors of R' too.
std::shared_ptr<QrFactors> dense_qr(Engine& engine, const Term& matrix, double norm,
                                    RankRule rule) {
  if (!dense_qr_fits(shape_of(matrix), engine.target)) {
    return std::make_shared<QrFactors>(Ending::too_large, dense_qr_bytes(shape_of(matrix)));
  }
  ++engine.counts.numeric_runs;
  const double scale = std::ldexp(1.0, -std::clamp(std::ilogb(norm), -1022, 1022));
  const ReflectionsPtr left = revealing_rank(engine, matrix * scale, rule);
  if (!left) return std::make_shared<QrFactors>(Ending::uneven_rows);
  if (left->rank == 0) return without_pivots(matrix);
  const ReflectionsPtr right = left->rank < left->cols ? of_adjoint_of_r(engine, *left) : nullptr;

  auto factors = std::make_shared<QrFactors>();
  factors->full_rank = left->rank == std::min(left->rows, left->cols);
  factors->size = left->bytes() + (right ? right->bytes() : 0);
  factors->solve = [left, right, scale](Engine& on, const Term& b) {
    if (!right) return applied(on, QrUse::fit, *left, b * scale);
    return applied(on, QrUse::shortest, *right, applied(on, QrUse::project, *left, b * scale));
  };
  return factors;
}

}  // namespace lazysparse::detail::solvers
