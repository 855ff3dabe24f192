#include "runtime/solvers/structured/tridiagonal.hpp"

#include "runtime/solvers/remark.hpp"
#include "runtime/solvers/singularity.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr std::int64_t fewest_rows_for_bands = 3;

/// Refinement makes up for a backward error of this size.
constexpr double largest_backward_error = 1e-11;

/// Of the matrix with its rows scaled to a common size.
struct TridiagonalFactors final : Datum {
  [[nodiscard]] std::int64_t bytes() const override {
    return (scales ? scales->bytes() : 0) + (bands ? bands->bytes() : 0) +
           (inverse ? inverse->bytes() : 0);
  }

  [[nodiscard]] Term solve(Engine& engine, const Term& b) const {
    const Term scaled = untyped::diag(scales->term(engine)) * b;
    if (inverse) return inverse->term(engine) * scaled;
    const Value rhs = value_of(scaled);
    auto x = std::make_shared<Array>(*engine.backend.pool, b.element(), b.rows() * b.cols());
    engine.backend.sparse->solve_tridiagonal(x->items, *bands, rhs.values->items);
    return make_value(engine.shared_from_this(), shape_of(b), {std::move(x)});
  }

  std::optional<Ending> defect;
  std::optional<Kept> scales;
  OpaquePtr bands;
  /// In place of the bands, if there are too few rows for those.
  std::optional<Kept> inverse;
};

bool has_tridiagonal_values(const System& system, const Term& A) {
  if (has_tridiagonal_pattern(system.facts.summary)) return true;
  return read_scalars({length(untyped::triu(A, 2)) + length(untyped::tril(A, -2))}).front() == 0;
}

/// Of one solve, with the rows scaled. NaN if the solution is not finite.
double trial_backward_error(const System& system, const Term& A,
                            const TridiagonalFactors& factors) {
  const Term sizes = system.row_sizes();
  const Term b =
      computed(untyped::cast((random_vector(system.size, 0) - 0.5) * sizes, A.element()));
  const Term x = factors.solve(system.engine, b);
  return read_scalars({length((b - A * x) / sizes) / length(x)}).front();
}

std::shared_ptr<TridiagonalFactors> factor_bands(const System& system) {
  auto factors = std::make_shared<TridiagonalFactors>();
  const Term A = computed(system.matrix);
  if (!has_tridiagonal_values(system, A)) {
    factors->defect = Ending::not_tridiagonal;
    return factors;
  }
  Engine& engine = system.engine;
  const std::int64_t n = system.size;
  const Term scales =
      computed(untyped::cast(1.0 / nearest_power_of_two(system.row_sizes()), A.element()));
  factors->scales = Kept(scales);
  ++engine.counts.numeric_runs;
  if (n < fewest_rows_for_bands) {
    factors->inverse = Kept(untyped::inverse_blocks(untyped::diag(scales) * as_sparse(A), n));
  } else {
    const Term zero = zero_vector(A.element(), 1);
    const Value bands =
        value_of(untyped::vstack({zero, untyped::diagonal(A, -1) * entries_of(scales, 1, n - 1),
                                  untyped::diagonal(A) * scales,
                                  untyped::diagonal(A, 1) * entries_of(scales, 0, n - 1), zero}));
    factors->bands = engine.backend.sparse->factor_tridiagonal(bands.values->items);
  }
  if (!(trial_backward_error(system, A, *factors) <= largest_backward_error)) {
    const bool pivots_locally = engine.target.is_gpu() && factors->bands;
    factors->defect = pivots_locally ? Ending::bad_pivot : Ending::singular;
  }
  return factors;
}

}  // namespace

Prepared prepare_tridiagonal(const System& system, bool checked) {
  Engine& engine = system.engine;
  const auto factors = find_or_make<TridiagonalFactors>(engine, key_for("tridiagonal", system.key),
                                                        [&] { return factor_bands(system); });
  if (factors->defect) return *factors->defect;
  const Inverse inverse = [&engine, factors](const Term& b) { return factors->solve(engine, b); };
  if (!checked) return ready(inverse);
  const auto is_singular = find_or_make<Remark<bool>>(
      engine, key_for("tridiagonal verdict", system.key),
      [&] { return remark(sensitivity_of(system, inverse).is_nearly_singular); });
  if (is_singular->content) return Ending::singular;
  return ready(inverse);
}

}  // namespace lazysparse::detail::solvers
