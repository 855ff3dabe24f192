#include "runtime/solvers/hidden_error.hpp"

#include <cmath>

#include "runtime/language/linear_operator.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/refinement.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

struct Lightness final : Datum {
  explicit Lightness(const Term& of_columns) : columns(of_columns) {}
  [[nodiscard]] std::int64_t bytes() const override { return columns.bytes(); }

  /// The typical size over that of each column.
  Kept columns;
};

Term lightness_of(const System& system) {
  const auto make = [&] {
    // Without an adjoint, a column is taken to be as heavy as the row that it meets on the
    // diagonal.
    const Term sums =
        system.survey->hermitian || !has_adjoint(system.matrix)
            ? system.survey->magnitude_sums.term(system.engine)
            : apply_magnitudes(untyped::adjoint(system.matrix), uniform_vector(system.size, 1.0));
    return std::make_shared<Lightness>(where(sums > 0.0, typical_size(sums) / sums, 1.0));
  };
  return find_or_make<Lightness>(system.engine, key_for("lightness", system.key), make)
      ->columns.term(system.engine);
}

double harmless_spread(const System& system) {
  return is_single(system.written.element()) ? 30 : 1e3;
}

Term beyond_rounding(const System& system, const Term& errors, const Term& norm) {
  const Term error = length(errors) / norm;
  return where(both(norm > 0.0, error > 4 * rounding_level(system)), error, 0.0);
}

/// A heavy column inflates the sizes of the rows that it crosses. If its unknown is tiny, dividing
/// by those sizes hides their residual, and a heavy row elsewhere hides it in the plain norm too.
/// So here each row's size leaves out what such a column does not in fact contribute.
std::optional<Term> error_beside_heavy_columns(const System& system, const Term& x,
                                               const Term& residual) {
  const Survey& survey = *system.survey;
  if (survey.greatest_sum <= harmless_spread(system) * survey.least_positive_sum) {
    return std::nullopt;
  }
  const Term norm = length(in_double(x));
  const Term shares = magnitude(in_double(x)) / norm * std::sqrt(as_double(system.size));
  const Term weights = entrywise(Function::min, larger(shares, lightness_of(system)), Item(1.0));
  const Term sizes = apply_magnitudes(system.matrix, where(norm > 0.0, weights, 1.0));
  return beyond_rounding(system, where(sizes > 0.0, magnitude(residual) / sizes, 0.0), norm);
}

/// Without a strong diagonal, rows and columns can all be even and yet hide such a scaling, as in a
/// saddle point with a faint first block. So here a row's residual is relative to its terms, and
/// puts its unknowns off by as much, each by its share of those terms.
std::optional<Term> error_beside_faint_entries(const System& system, const Term& x,
                                               const Term& residual) {
  if (has_strong_diagonal(system)) return std::nullopt;
  const Term norm = length(in_double(x));
  const Term unknowns = where(norm > 0.0, magnitude(in_double(x)) / norm, 0.0);
  const Term terms = apply_magnitudes(system.matrix, unknowns);
  const Term typical_unknown = apply_magnitudes(system.matrix, unknowns * unknowns) / terms;
  return beyond_rounding(
      system, where(terms > 0.0, magnitude(residual) / terms * typical_unknown, 0.0), norm);
}

}  // namespace

bool has_strong_diagonal(const System& system) {
  return !is_operator(system.matrix) && !system.survey->diagonal_has_zero &&
         system.survey->least_share * harmless_spread(system) >= 1;
}

std::optional<Term> hidden_error(const System& system, const Term& x, const Term& residual) {
  const std::optional<Term> heavy = error_beside_heavy_columns(system, x, residual);
  const std::optional<Term> faint = error_beside_faint_entries(system, x, residual);
  if (heavy && faint) return larger(*heavy, *faint);
  return heavy ? heavy : faint;
}

std::optional<Term> gross_hidden_error(const System& system, const Term& x, const Term& residual) {
  constexpr double left_by_shift = 1e-5;
  const std::optional<Term> faint = error_beside_faint_entries(system, x, residual);
  if (!faint) return std::nullopt;
  return where(*faint > left_by_shift, *faint, 0.0);
}

}  // namespace lazysparse::detail::solvers
