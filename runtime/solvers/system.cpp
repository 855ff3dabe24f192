#include "runtime/solvers/system.hpp"

#include <fmt/format.h>

#include <cmath>
#include <lazysparse/errors.hpp>

#include "runtime/solvers/matrix_free.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Random, and scaled so that each row adds a term of size about 1 to u'Av.
Term scaled_probe(const Term& matrix, const Term& row_sums, std::int64_t stream) {
  const Term entries = (random_vector(matrix.rows(), stream) - 0.5) / root(row_sums);
  return untyped::cast(where(row_sums > 0.0, entries, 0.0), matrix.element());
}

/// |u'Av - (Au)'v| for two probes. Unlike a comparison with the adjoint, this forms and transposes
/// nothing.
Term asymmetry(const Term& matrix, const Term& row_sums) {
  const Term u = scaled_probe(matrix, row_sums, 0);
  const Term v = scaled_probe(matrix, row_sums, 1);
  return magnitude(untyped::reduce(Reduction::sum, conjugate(u) * apply_by_parts(matrix, v) -
                                                       conjugate(apply_by_parts(matrix, u)) * v));
}

/// Unless it is Hermitian, a triangular matrix shows in its first or last row, which is cheap to
/// see. Only then is it worth splitting the pattern.
bool has_triangular_values(const System& system, const Survey& survey) {
  const Summary& pattern = system.facts.summary;
  if (is_operator(system.written) || !operands_of(system.written).empty() || pattern.below == 0 ||
      pattern.above == 0)
    return false;
  const Term rest =
      survey.magnitude_sums.term(system.engine) - magnitude(survey.diagonal.term(system.engine));
  const auto row = [&](std::int64_t k) { return greatest(entries_of(rest, k, 1)); };
  const auto sums = read_scalars({greatest(rest), row(0), row(system.size - 1)});
  if (sums[0] > 0 && (survey.passes_as_hermitian || (sums[1] > 0 && sums[2] > 0))) return false;
  const Triangles found = triangles_of(system.matrix);
  return found.lower || found.upper;
}

/// The sums of an unformed matrix are taken by parts, and miss that a row cancels. A product does
/// not.
bool has_entries_beside_a_zero(const System& system, const Term& sums, const Term& diagonal) {
  const Term probe = untyped::cast(random_vector(system.size, 0) + 0.5, system.matrix.element());
  const Term beyond_rounding = magnitude(apply_by_parts(system.matrix, probe)) -
                               sums * (100 * epsilon_of(system.data_element));
  return read_scalars({greatest(where(magnitude(diagonal) > 0.0, 0.0, beyond_rounding))}).front() >
         0;
}

std::shared_ptr<const Survey> take_survey(const System& system, Property stated) {
  const ArtefactCache::Intermediates magnitudes(system.engine.artefacts);
  const auto [sums, entries] = row_measures(system.matrix);
  const Term diagonal = real_part(entries);

  // A share that underflowed would pass for that of an empty row.
  const Term shares =
      where(magnitude(entries) > 0.0,
            larger(magnitude(entries) / sums, std::numeric_limits<double>::min()), 0.0);
  Terms questions{greatest(sums),
                  least_positive(sums),
                  least(diagonal),
                  greatest(diagonal),
                  least(magnitude(entries)),
                  least_positive(shares),
                  greatest(shares),
                  untyped::reduce(Reduction::sum, shares)};
  const bool is_proven =
      stated == Property::none ? system.facts.hermitian : facts_of(system.written).hermitian;
  if (!is_proven) questions.push_back(asymmetry(system.matrix, sums));
  const std::vector<double> answers = read_scalars(questions, {sums, entries});
  require_finite(answers[0], "solve", "matrix");

  auto survey = std::make_shared<Survey>(sums, entries);
  if (answers[0] > 0) {
    survey->greatest_sum = answers[0];
    survey->least_positive_sum = answers[1];
  }
  survey->least_diagonal = answers[2];
  survey->greatest_diagonal = answers[3];
  survey->diagonal_has_zero = answers[4] == 0;
  survey->least_share = answers[5];
  survey->greatest_share = answers[6];
  survey->mean_share = answers[7] / as_double(system.size);
  const double inner_solves = is_operator(system.matrix) ? 1e-8 : 0;
  const double rounding = std::max(4 * epsilon_of(system.data_element), inner_solves) *
                          std::sqrt(static_cast<double>(system.size));
  survey->hermitian = is_proven || answers[8] <= rounding;
  survey->passes_as_hermitian = survey->hermitian || system.facts.hermitian;
  survey->is_saddle_point = survey->passes_as_hermitian && survey->diagonal_has_zero &&
                            survey->diagonal_has_one_sign() &&
                            has_entries_beside_a_zero(system, sums, entries);
  survey->triangular = has_triangular_values(system, *survey);
  return survey;
}

}  // namespace

Facts facts_with(const Term& matrix, Property stated) {
  Facts facts = facts_of(matrix);
  facts.hermitian = facts.hermitian || stated == Property::hermitian ||
                    stated == Property::positive_definite ||
                    (stated == Property::symmetric && !is_complex_element(matrix.element()));
  return facts;
}

RowMeasures row_measures(const Term& matrix) {
  const Term sums = apply_magnitudes(matrix, uniform_vector(matrix.cols(), 1.0));
  if (!is_operator(matrix)) return {sums, untyped::diagonal(matrix)};
  const Term sizes = evened_out(sums);
  const Term u = scaled_probe(matrix, sizes, 0);
  const Term sign = where(real_dot(u, matrix * u) < 0.0, -1.0, 1.0);
  return {sizes, untyped::cast(sizes * sign, matrix.element())};
}

Triangles triangles_of(const Term& matrix) {
  const auto outside =
      read_scalars({length(untyped::triu(matrix, 1)), length(untyped::tril(matrix, -1))});
  return {outside[0] == 0, outside[1] == 0};
}

void require_finite(double norm, std::string_view function, std::string_view what) {
  if (std::isfinite(norm)) return;
  throw InputError(
      fmt::format("{}: the {} holds NaN or Inf, or numbers so large that their sum overflows. "
                  "Check the computation that made it.",
                  function, what));
}

System::System(Engine& owner, const Term& operator_as_written, Property stated)
    : engine(owner),
      written(operator_as_written),
      matrix(with_parts_in_double(written)),
      data_element(is_single(written.element()) && !is_sum_of_squares(written) ? written.element()
                                                                               : matrix.element()),
      size(written.rows()),
      facts(facts_with(written, stated)),
      key(key_of(written, false)) {
  key.recipe.add(facts.hermitian);  // what rests on a statement is not found without it
  survey = find_or_make<Survey>(engine, key_for("survey", key),
                                [&] { return take_survey(*this, stated); });
}

void System::note_refusal(const OutOfMemory& error) const {
  shortage = fmt::format("What was refused: \"{}\" ", error.what());
}

Term System::row_sizes() const {
  return larger(survey->magnitude_sums.term(engine), survey->least_positive_sum);
}

}  // namespace lazysparse::detail::solvers
