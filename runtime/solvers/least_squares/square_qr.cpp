#include "runtime/solvers/least_squares/square_qr.hpp"

#include "runtime/solvers/least_squares/qr_factors.hpp"
#include "runtime/solvers/least_squares/routes.hpp"
#include "runtime/solvers/singularity.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// With the rows scaled to one size.
std::shared_ptr<QrFactors> square_factors(const System& system) {
  Engine& engine = system.engine;
  const Term scales = computed(
      untyped::cast(1.0 / nearest_power_of_two(system.row_sizes()), system.matrix.element()));
  const Term A = computed(untyped::diag(scales) * computed(system.matrix));
  const RouteCosts costs(shape_of(A), system.facts.summary, false, engine.target);
  auto factors = costs.prefers_sparse_qr() ? sparse_qr(engine, A, 0) : dense_qr(engine, A, 1, {});
  if (factors->defect == Ending::rank_deficient || !factors->full_rank) {
    return std::make_shared<QrFactors>(Ending::singular);
  }
  if (factors->defect) return factors;

  const Kept kept(scales);
  factors->size += kept.bytes();
  factors->solve = [kept, unscaled = factors->solve](Engine& on, const Term& b) {
    return unscaled(on, untyped::diag(kept.term(on)) * b);
  };
  factors->full_rank = !sensitivity_of(system, [&](const Term& b) {
                          return factors->solve(engine, b);
                        }).is_nearly_singular;
  return factors;
}

}  // namespace

Prepared prepare_qr(const System& system, bool checked) {
  const auto factors = find_or_make<QrFactors>(system.engine, key_for("square qr", system.key),
                                               [&] { return square_factors(system); });
  if (factors->defect == Ending::too_large) system.shortage = factors->figures(system.engine);
  if (factors->defect) return *factors->defect;
  if (checked && !factors->full_rank) return Ending::singular;
  return ready([&system, factors](const Term& b) { return factors->solve(system.engine, b); });
}

}  // namespace lazysparse::detail::solvers
