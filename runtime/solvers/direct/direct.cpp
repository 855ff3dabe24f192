#include "runtime/solvers/direct/direct.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "runtime/solvers/direct/factoriser.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/singularity.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

struct KeptFactors final : Datum {
  explicit KeptFactors(Factors made) : factors(std::move(made)) {}
  [[nodiscard]] std::int64_t bytes() const override { return factors.bytes; }

  Factors factors;
  Sensitivity sensitivity;
};

/// `make` takes the formed operator. Failures are kept too, so they are not repeated. Factors with
/// no shift are probed for singularity.
template <class Make>
std::shared_ptr<const KeptFactors> factors_of(const System& system, std::string_view what,
                                              double shift, const Make& make) {
  ArtefactKey key = key_for(what, system.key);
  key.parameters.add(std::bit_cast<std::uint64_t>(shift));
  if (system.engine.target.deterministic) {  // factors from another library would round otherwise
    const Workload workload{Elimination::cholesky, shape_of(system.matrix), system.facts.summary,
                            system.engine.target, system.columns};
    key.recipe.add(static_cast<std::uint64_t>(workload.first_route()));
  }
  return find_or_make<KeptFactors>(system.engine, key, [&] {
    auto kept = std::make_shared<KeptFactors>(
        has_room_to_form(system) ? make(computed(system.matrix)) : Factors{Ending::too_large});
    const auto inverse = [&](const Term& b) { return kept->factors.solve(system.engine, b); };
    if (shift == 0 && !kept->factors.defect) kept->sensitivity = sensitivity_of(system, inverse);
    return kept;
  });
}

/// Factors `sign` times the matrix.
Prepared prepare_exactly(const System& system, Elimination kind, double sign, bool checked) {
  constexpr std::array names{"cholesky", "ldl", "lu"};
  const auto kept =
      factors_of(system, names[static_cast<std::size_t>(kind)], 0, [&](const Term& A) {
        return Factoriser(system, sign < 0 ? computed(A * sign) : A, kind).factor();
      });
  if (kept->factors.defect) return *kept->factors.defect;
  if (checked && kept->sensitivity.is_nearly_singular) return Ending::singular;
  auto corrector = std::make_unique<DirectCorrector>(
      Corrector::Kind::direct, [&system, kept, sign](const Term& b) {
        return kept->factors.solve(system.engine, sign < 0 ? b * sign : b);
      });
  // Cholesky's pivots do not grow, but a second step also mends the rounding of a formed product.
  constexpr double half_the_digits = 1e-8;
  corrector->needs_polish =
      kind != Elimination::cholesky || !system.survey->hermitian ||
      kept->sensitivity.growth * epsilon_of(system.data_element) > half_the_digits;
  return corrector;
}

/// Rounding errors of size e in the matrix turn an inconsistency of size t into a component of size
/// e t / shift^2 along the null space. This shift keeps that below 1.
double shift_for(const System& system, double tolerance) {
  const double epsilon = epsilon_of(system.data_element);
  return std::max({std::sqrt(epsilon * tolerance), 8 * epsilon, 1e-11});
}

std::optional<Ending> unfit_for_cholesky(const Survey& survey) {
  if (!survey.passes_as_hermitian) return Ending::not_hermitian;
  if (!survey.diagonal_has_one_sign()) return Ending::not_definite;
  return std::nullopt;
}

double sign_of(const System& system) { return system.survey->extreme_diagonal() < 0 ? -1 : 1; }

}  // namespace

Prepared prepare_cholesky(const System& system, bool checked) {
  if (const auto unfit = unfit_for_cholesky(*system.survey)) return *unfit;
  if (system.survey->diagonal_has_zero) return Ending::not_definite;
  return prepare_exactly(system, Elimination::cholesky, sign_of(system), checked);
}

Prepared prepare_ldl(const System& system, bool checked) {
  if (!system.survey->passes_as_hermitian) return Ending::not_hermitian;
  return prepare_exactly(system, Elimination::ldl, 1, checked);
}

Prepared prepare_lu(const System& system, bool checked) {
  return prepare_exactly(system, Elimination::lu, 1, checked);
}

// With S = A + shift, inverse(S) A inverse(S) is about the inverse of A on its range, and zero on
// its null space.
Prepared prepare_shifted_cholesky(const System& system, double tolerance) {
  if (const auto unfit = unfit_for_cholesky(*system.survey)) return *unfit;
  const double shift = shift_for(system, tolerance);
  const auto kept = factors_of(system, "shifted cholesky", shift, [&](const Term& A) {
    const Term shifts = untyped::diag(untyped::cast(system.row_sizes() * shift, A.element()));
    const Term shifted =
        A * sign_of(system) + (A.rank() == Rank::dense ? as_dense(shifts) : shifts);
    return Factoriser(system, computed(shifted), Elimination::cholesky).factor();
  });
  if (kept->factors.defect) return *kept->factors.defect;
  return ready(
      [&system, kept](const Term& b) {
        const Term rough = kept->factors.solve(system.engine, b);
        return kept->factors.solve(system.engine, apply_by_parts(system.matrix, rough));
      },
      Corrector::Kind::regularised);
}

// The x of [shift, B; B', -shift] [y; x] = [c; 0] minimises |B x - c|^2 + |shift x|^2, where B and
// c are A and b with scaled rows.
Prepared prepare_regularised_lu(const System& system, double tolerance) {
  const double shift = shift_for(system, tolerance);
  const Element element = system.matrix.element();
  const std::int64_t n = system.size;
  const auto kept = factors_of(system, "regularised lu", shift, [&](const Term& A) {
    const Term B =
        computed(untyped::diag(untyped::cast(1.0 / system.row_sizes(), element)) * as_sparse(A));
    const Term I = untyped::identity(element, n);
    const Term K = untyped::block({{I * shift, B}, {untyped::adjoint(B), I * -shift}});
    return pivoted_factors(system.engine, computed(A.rank() == Rank::dense ? as_dense(K) : K));
  });
  if (kept->factors.defect) return *kept->factors.defect;
  return ready(
      [&system, kept, element, n](const Term& b) {
        const Term zeros = untyped::zeros(b.rank(), element, n, b.cols());
        const Term rhs = untyped::vstack({mapped_by(1.0 / system.row_sizes(), b), zeros});
        return untyped::slice(kept->factors.solve(system.engine, rhs), {n, 2 * n}, {0, b.cols()});
      },
      Corrector::Kind::regularised);
}

}  // namespace lazysparse::detail::solvers
