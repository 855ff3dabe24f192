#include "runtime/solvers/direct/factoriser.hpp"

#include <array>

#include "runtime/loading/presence/presence.hpp"
#include "runtime/solvers/direct/on_device.hpp"
#include "runtime/solvers/direct/on_host.hpp"
#include "runtime/solvers/direct/trial.hpp"

namespace lazysparse::detail::solvers {
namespace {

// What cuDSS raises smaller pivots to, in a scaled matrix. The first changes no more than rounding
// does. The others stand in for zeros, and trade the error of that against the growth they cause.
constexpr double negligible_pivot = 1e-20;
constexpr double small_pivot = 1e-10;
constexpr double safe_pivot = 1e-8;

/// Up to this long, factors with row exchanges are made to confirm that a matrix is singular.
constexpr double second_opinion_seconds = 1;

Workload workload_of(const Engine& engine, const Term& matrix, Elimination kind,
                     std::int64_t columns = 1) {
  return {kind, shape_of(matrix), facts_of(matrix).summary, engine.target, columns};
}

Workload as_lu(Workload workload) {
  workload.kind = Elimination::lu;
  return workload;
}

FactoringCost once_analysed(FactoringCost cost) {
  cost.analysis = 0;
  return cost;
}

std::string_view cost_topic(Elimination kind) {
  constexpr std::array topics{"cost of cholesky", "cost of ldl", "cost of lu"};
  return topics[static_cast<std::size_t>(kind)];
}

struct Matching final : Datum {
  [[nodiscard]] std::int64_t bytes() const override { return rows ? rows->bytes() : 0; }

  std::optional<Kept> rows;
};

}  // namespace

Factoriser::Factoriser(const System& system, const Term& matrix, Elimination kind)
    : system_(system),
      engine_(system.engine),
      matrix_(matrix),
      cost_note_(latest_cost(system, kind)),
      forgone_note_(system, "gain forgone by dense factors"),
      workload_(workload_of(engine_, matrix, kind, system.columns)),
      route_(choose_route()) {
  workload_ = workload_.suited_to(route_);
}

Route Factoriser::choose_route() const {
  Route route = workload_.first_route();
  // The analysis is done once it would have paid for itself.
  const double forgone = forgone_note_.read().value_or(0);
  if (workload_.gain_by_cudss() > 0 && forgone >= workload_.expected_cost_on(Route::cudss).analysis)
    route = Route::cudss;
  if (route == Route::dense) return route;
  // A matrix with fewer entries than rows is singular, and is kept from the device's libraries.
  if ((route == Route::cudss || route == Route::cusolver) &&
      workload_.matrix.entries >= as_double(matrix_.rows())) {
    const SparseFactoriser* library = engine_.backend.factors->sparse_factoriser();
    if (library != nullptr && library->is_cudss()) return Route::cudss;
    if (library != nullptr && workload_.may_use_cusolver()) return Route::cusolver;
  }
  return workload_.last_route() == Route::dense ? Route::dense : route_on_host();
}

Scaled Factoriser::scaled_for_diagonal_pivots() const {
  if (workload_.kind == Elimination::cholesky) return scaled_by_diagonal(matrix_);
  return workload_.kind == Elimination::ldl
             ? scaled_symmetrically(matrix_, system_.row_sizes())
             : with_rows_and_columns_scaled(matrix_, system_.row_sizes());
}

FactoringCost Factoriser::analyse() const {
  if (route_ == Route::dense) return workload_.expected_cost_on(route_);
  const Elimination kind = workload_.kind;
  if (route_ == Route::cudss || route_ == Route::cusolver) {
    Term matrix = scaled_for_diagonal_pivots().matrix;
    const bool is_matched = needs_matching(matrix);
    if (const auto rows = is_matched ? matching_for(matrix) : std::nullopt) {
      matrix = computed(*rows * matrix);
    }
    FactoringCost cost = once_analysed(DeviceFactoring(engine_, matrix, workload_).cost());
    if (system_.survey->diagonal_has_zero && !is_matched) cost.solve *= 2;  // for a correction
    return cost;
  }
  if (kind == Elimination::cholesky) {
    return once_analysed(HostFactoring(engine_, matrix_, workload_).cost());
  }
  if (kind == Elimination::ldl) {
    return once_analysed(
        HostFactoring(engine_, scaled_for_diagonal_pivots().matrix, workload_).cost());
  }
  const Term matrix = with_rows_scaled(matrix_, system_.row_sizes()).matrix;
  return once_analysed(HostFactoring(engine_, matrix, workload_).cost());
}

Factors Factoriser::factor() const {
  std::optional<Factors> factors =
      workload_.kind == Elimination::cholesky ? cholesky() : with_diagonal_pivots();
  if (!factors) {
    const Scaled scaled = with_rows_scaled(matrix_, system_.row_sizes());
    factors = scaled.undo(pivoted_factors(engine_, scaled.matrix));
  }
  cost_note_.write(once_analysed(factors->cost));
  if (const double gain = workload_.gain_by_cudss(); gain > 0) {
    forgone_note_.write(forgone_note_.read().value_or(0) + gain);
  }
  return std::move(*factors);
}

Factors Factoriser::cholesky() const {
  if (route_ == Route::dense) return dense_factors(engine_, matrix_, workload_);
  if (route_ != Route::cudss && route_ != Route::cusolver) {
    return HostFactoring(engine_, matrix_, workload_).factor();
  }
  const Scaled scaled = scaled_for_diagonal_pivots();
  Factors factors = DeviceFactoring(engine_, scaled.matrix, workload_).factor(negligible_pivot);
  if (factors.defect == Ending::too_large && route_ == Route::cusolver) {
    return HostFactoring(engine_, matrix_, workload_).factor();  // which needs no scratch
  }
  return scaled.undo(std::move(factors));
}

/// Nothing if rows must be exchanged.
std::optional<Factors> Factoriser::with_diagonal_pivots() const {
  const Elimination kind = workload_.kind;
  if (route_ != Route::cudss && kind != Elimination::ldl) return {};
  const Scaled scaled = scaled_for_diagonal_pivots();
  if (!needs_matching(scaled.matrix)) {
    if (auto factors = on_trial(scaled.matrix, !system_.survey->diagonal_has_zero)) {
      return factors->defect == Ending::singular ? std::nullopt
                                                 : std::optional(scaled.undo(std::move(*factors)));
    }
  }
  const auto rows = kind == Elimination::lu ? matching_for(scaled.matrix) : std::nullopt;
  auto factors = rows ? on_trial(computed(*rows * scaled.matrix), true) : std::nullopt;
  if (!factors || factors->defect == Ending::singular) return {};
  return scaled.undo(preceded_by(*rows, std::move(*factors)));
}

/// Nothing if they are poor. `singular` asks for a second opinion.
std::optional<Factors> Factoriser::on_trial(const Term& matrix, bool has_diagonal) const {
  for (const double least_pivot : {has_diagonal ? negligible_pivot : small_pivot, safe_pivot}) {
    Factors factors = route_ == Route::cudss
                          ? DeviceFactoring(engine_, matrix, workload_).factor(least_pivot)
                          : HostFactoring(engine_, matrix, workload_).factor();
    if (factors.defect == Ending::too_large) return factors;
    const Trial trial = try_out(engine_, matrix, factors);
    const Workload pivoted = as_lu(workload_);
    if (trial.verdict == Trial::Verdict::doubtful &&
        pivoted.expected_cost_on(pivoted.last_route()).numeric < second_opinion_seconds) {
      return Factors{Ending::singular};
    }
    if (trial.verdict != Trial::Verdict::poor) {
      return with_corrections(trial.corrections, matrix, std::move(factors));
    }
    if (route_ != Route::cudss) break;  // Eigen replaces no pivots
  }
  return std::nullopt;
}

/// Elimination fills in the zeros on the diagonal of a symmetric pattern, but not those of others.
bool Factoriser::needs_matching(const Term& matrix) const {
  if (workload_.kind != Elimination::lu || !system_.survey->diagonal_has_zero) return false;
  const auto symmetrised = as_double(untyped::stored_entries(matrix + untyped::transpose(matrix)));
  return symmetrised > 1.25 * workload_.matrix.entries;
}

/// The permutation of rows that brings large entries to the diagonal. That of cuDSS 0.7 fails or
/// stalls on indefinite matrices. The first values of a pattern decide for all.
std::optional<Term> Factoriser::matching_for(const Term& matrix) const {
  const ArtefactKey key =
      key_for("matching", engine_.target.deterministic ? system_.key : key_of(matrix, true));
  const auto matching = find_or_make<Matching>(engine_, key, [&] {
    ++engine_.counts.symbolic_runs;
    auto made = std::make_shared<Matching>();
    const auto order = host::heaviest_diagonal(host_copy_of(matrix));
    if (order && !std::ranges::is_sorted(*order)) {
      made->rows = Kept(gathering_matrix(*order, matrix.element()));
    }
    return made;
  });
  return matching->rows ? std::optional(matching->rows->term(engine_)) : std::nullopt;
}

Factors pivoted_factors(Engine& engine, const Term& matrix) {
  const Workload workload = workload_of(engine, matrix, Elimination::lu);
  if (workload.last_route() == Route::dense) return dense_factors(engine, matrix, workload);
  return HostFactoring(engine, matrix, workload).factor();
}

bool has_room_to_form(const System& system) {
  return fits_for_factoring(system.facts.summary.entries, shape_of(system.matrix),
                            system.engine.target);
}

Note<FactoringCost> latest_cost(const System& system, Elimination kind) {
  return {system, cost_topic(kind)};
}

std::optional<FactoringCost> peek_latest_cost(const Engine& engine, const Term& matrix,
                                              Elimination kind) {
  return Note<FactoringCost>::peek(engine, matrix, cost_topic(kind));
}

}  // namespace lazysparse::detail::solvers
