#include "runtime/solvers/system.hpp"

#include <fmt/core.h>

#include <cmath>
#include <lazysparse/errors.hpp>

#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// |u'Av - (Au)'v| for random u and v, scaled so that each row adds a term of size about 1. Unlike
/// a comparison with the adjoint, this forms and transposes nothing.
Term asymmetry(const Term& matrix, const Term& row_sums) {
  const auto probe = [&](std::int64_t stream) {
    const Term entries = (random_vector(matrix.rows(), stream) - 0.5) / root(row_sums);
    return untyped::cast(where(row_sums > 0.0, entries, 0.0), matrix.element());
  };
  const Term u = probe(0);
  const Term v = probe(1);
  return magnitude(untyped::reduce(Reduction::sum, conjugate(u) * apply_by_parts(matrix, v) -
                                                       conjugate(apply_by_parts(matrix, u)) * v));
}

std::shared_ptr<const Survey> take_survey(const System& system) {
  const Term sums = apply_magnitudes(system.matrix, uniform_vector(system.size, 1.0));
  const Term entries = untyped::diagonal(system.matrix);
  const Term diagonal = real_part(entries);

  Terms questions{greatest(sums), least_positive(sums), least(diagonal), greatest(diagonal),
                  least(magnitude(entries))};
  if (!system.facts.hermitian) questions.push_back(asymmetry(system.matrix, sums));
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
  const double rounding =
      4 * epsilon_of(system.data_element) * std::sqrt(static_cast<double>(system.size));
  survey->hermitian = system.facts.hermitian || answers[5] <= rounding;
  return survey;
}

}  // namespace

void require_finite(double norm, std::string_view function, std::string_view what) {
  if (std::isfinite(norm)) return;
  throw InputError(
      fmt::format("{}: the {} holds NaN or Inf, or numbers so large that their sum overflows. "
                  "Check the computation that made it.",
                  function, what));
}

System::System(Engine& owner, const Term& operator_as_written)
    : engine(owner),
      written(operator_as_written),
      matrix(with_parts_in_double(written)),
      data_element(is_single(written.element()) && !is_sum_of_squares(written) ? written.element()
                                                                               : matrix.element()),
      size(written.rows()),
      facts(facts_of(written)),
      key(key_of(written, false)) {
  survey = find_or_make<Survey>(engine, key_for("survey", key), [&] { return take_survey(*this); });
}

Term System::row_sizes() const {
  return larger(survey->magnitude_sums.term(engine), survey->least_positive_sum);
}

}  // namespace lazysparse::detail::solvers
