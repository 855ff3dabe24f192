#include "runtime/solvers/incomplete/incomplete.hpp"

#include <algorithm>
#include <array>

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/incomplete/incomplete_costs.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Added to the diagonal, as shares of each row's sum. The last makes any matrix dominant.
constexpr std::array diagonal_shifts{0.0, 0x1p-9, 0x1p-7, 0x1p-5, 0x1p-3, 0x1p-1, 2.0};

/// Good pivots do not make stable factors: substitution may still grow from row to row. This is how
/// much the matrix times their inverse may stretch a random vector.
constexpr double largest_stretch = 30;

/// L D U, with unit diagonals in L and U.
struct IncompleteLdu {
  [[nodiscard]] Term solve(Engine& engine, const Term& b) const {
    return upper.solve(engine, lower.solve(engine, b) * inverse_pivots.term(engine));
  }
  [[nodiscard]] std::int64_t bytes() const {
    return lower.bytes() + inverse_pivots.bytes() + upper.bytes();
  }

  UnitTriangle lower;
  Kept inverse_pivots;
  UnitTriangle upper;
};

struct IncompleteFactors final : Datum {
  [[nodiscard]] std::int64_t bytes() const override {
    return ldu ? ldu->bytes() + scales->bytes() : 0;
  }

  /// Why there is no `ldu`.
  Ending defect = Ending::bad_pivot;
  std::optional<IncompleteLdu> ldu;
  /// Of the rows, and for IC of the columns too.
  std::optional<Kept> scales;
};

double definite_sign(const System& system) {
  return system.survey->extreme_diagonal() < 0 ? -1 : 1;
}

Term magnitude_sums(const Term& matrix) {
  return magnitude(matrix) * uniform_vector(matrix.cols(), 1.0);
}

struct Equilibrated {
  Term matrix;
  Term scales;
};

/// The magnitudes in each row add up to 1.
Equilibrated with_unit_rows(const System& system, const Term& A) {
  const Term sums = magnitude_sums(A);
  const Term scales = computed(1.0 / where(sums > 0.0, sums, system.row_sizes()));
  return {computed(diagonal_matrix(scales, A) * A), scales};
}

/// From the lower triangle, so that both the pattern and the values are exactly Hermitian.
Equilibrated with_unit_diagonal(const System& system, const Term& A) {
  const Term diagonal = magnitude(untyped::diagonal(A));
  const Term scales = computed(1.0 / root(where(diagonal > 0.0, diagonal, system.row_sizes())));
  const Term S = diagonal_matrix(scales, A);
  const Term below = computed(S * untyped::tril(A, -1) * S * definite_sign(system));
  return {computed(below + untyped::adjoint(below) + diagonal_matrix(phase(diagonal), A)), scales};
}

/// Every diagonal entry is stored, even without a shift, so that all shifts share a pattern.
Term with_shifted_diagonal(const Term& B, double shift) {
  const Term diagonal = untyped::diagonal(B);
  const Term sums = magnitude_sums(B);
  const Term outwards = where(magnitude(diagonal) > 0.0, phase(diagonal), 1.0);
  return computed(B + untyped::diag(outwards * where(sums > 0.0, sums * shift, 1.0)));
}

std::shared_ptr<const RowLevels> levels_of(Engine& engine, const Term& matrix) {
  return find_or_make<RowLevels>(engine, key_for("row levels", key_of(matrix, true)), [&] {
    ++engine.counts.symbolic_runs;
    return engine.backend.sparse->find_levels(*value_of(matrix).pattern);
  });
}

/// U, and L below it.
Term eliminated(Engine& engine, const Term& matrix, const RowLevels& levels) {
  const Value given = value_of(matrix);
  auto values =
      std::make_shared<Array>(*engine.backend.pool, matrix.element(), given.pattern->entries);
  engine.backend.sparse->factor_incompletely(values->items, levels,
                                             {*given.pattern, given.values->items});
  ++engine.counts.numeric_runs;
  return make_value(engine.shared_from_this(), shape_of(matrix),
                    {.values = std::move(values), .pattern = given.pattern});
}

/// A pivot that has all but cancelled is a zero that was rounded.
bool are_usable(const System& system, const Term& pivots, const Term& diagonal) {
  const double least_share = std::max(1e-10, 100 * singular_distance(system.data_element));
  return read_scalars({least(where(pivots > magnitude(diagonal) * least_share, 1.0, 0.0))})
             .front() > 0;
}

bool is_stable(Engine& engine, const Term& B, const IncompleteLdu& ldu) {
  const Term probe = computed(untyped::cast(random_vector(B.rows(), 0) - 0.5, B.element()));
  return read_scalars({length(B * ldu.solve(engine, probe)) / length(probe)}).front() <=
         largest_stretch;
}

/// The ILU(0) of a Hermitian matrix is its IC(0), with the pivots taken out.
std::optional<IncompleteLdu> try_factors(const System& system, const Term& B, const Term& shifted,
                                         bool hermitian) {
  Engine& engine = system.engine;
  const auto levels = levels_of(engine, shifted);
  const Term combined = eliminated(engine, shifted, *levels);
  const Term pivots =
      computed(hermitian ? real_part(untyped::diagonal(combined)) : untyped::diagonal(combined));
  if (!are_usable(system, hermitian ? pivots : magnitude(pivots), untyped::diagonal(shifted))) {
    return std::nullopt;
  }
  const Term inverse_pivots = computed(1.0 / pivots);
  const Term lower = computed(untyped::tril(combined, -1));
  const Term upper =
      computed(hermitian ? untyped::adjoint(lower)
                         : untyped::diag(inverse_pivots) * untyped::triu(combined, 1));
  // The same number of sweeps on both sides keeps the inverse Hermitian.
  const Substitution down = choose_substitution(lower, levels->lower, engine.target);
  const Substitution up =
      hermitian ? down : choose_substitution(upper, levels->upper, engine.target);
  IncompleteLdu ldu{{lower, true, down.sweeps}, Kept(inverse_pivots), {upper, false, up.sweeps}};
  if (!is_stable(engine, B, ldu)) return std::nullopt;
  latest_substitutions(system).write({down, up});
  return ldu;
}

std::shared_ptr<IncompleteFactors> factor_with_least_shift(const System& system, bool hermitian) {
  auto factors = std::make_shared<IncompleteFactors>();
  const double entries = system.facts.summary.entries + as_double(system.size);
  if (!fits_for_factoring(2 * entries, shape_of(system.matrix), system.engine.target)) {
    factors->defect = Ending::no_room;
    return factors;
  }
  const Term A = computed(as_sparse(system.matrix));
  const auto [B, scales] = hermitian ? with_unit_diagonal(system, A) : with_unit_rows(system, A);
  for (const double shift : diagonal_shifts) {
    const Term shifted = with_shifted_diagonal(B, shift);
    if (value_of(shifted).pattern->is_wide()) {
      factors->defect = Ending::no_room;
      break;
    }
    factors->ldu = try_factors(system, B, shifted, hermitian);
    if (factors->ldu) {
      factors->scales = Kept(scales);
      break;
    }
  }
  return factors;
}

}  // namespace

std::variant<LinearMap, Ending> incomplete_inverse(const System& system, Preconditioner kind) {
  const bool hermitian = kind == Preconditioner::ic;
  if (hermitian && !system.survey->passes_as_hermitian) return Ending::not_hermitian;
  if (hermitian && !system.survey->diagonal_has_one_sign()) return Ending::not_definite;
  Engine& engine = system.engine;
  const auto factors =
      find_or_make<IncompleteFactors>(engine, key_for(hermitian ? "ic" : "ilu", system.key),
                                      [&] { return factor_with_least_shift(system, hermitian); });
  if (!factors->ldu) return factors->defect;
  return [&engine, factors, hermitian, sign = definite_sign(system)](const Term& r) {
    const Term scales = factors->scales->term(engine);
    const Term x = factors->ldu->solve(engine, r * scales);
    return hermitian ? x * scales * sign : x;
  };
}

}  // namespace lazysparse::detail::solvers
