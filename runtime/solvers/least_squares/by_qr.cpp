#include <bit>

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/host/qr.hpp"
#include "runtime/solvers/least_squares/problem.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {
namespace {

struct QrFactors final : Datum {
  [[nodiscard]] std::int64_t bytes() const override { return size; }

  std::unique_ptr<host::Decomposition> decomposition;
  std::int64_t size = 0;
};

host::RankRule default_rule(const LeastSquares& problem) {
  const auto longer = static_cast<double>(std::max(problem.matrix.rows(), problem.matrix.cols()));
  return {8 * epsilon_of(problem.element) + longer * double_epsilon, true};
}

}  // namespace

Fit fit_by_qr(const LeastSquares& problem, const Term& b, std::optional<double> rank_tolerance) {
  const Term& A = problem.matrix;
  const double entries = static_cast<double>(A.rows()) * static_cast<double>(A.cols());
  if (!fits_for_factoring(entries, shape_of(A), problem.engine.target)) return {Ending::too_large};

  const host::RankRule rule =
      rank_tolerance ? host::RankRule{*rank_tolerance} : default_rule(problem);
  ArtefactKey key = key_for("qr", problem.key);
  key.parameters.add(std::bit_cast<std::uint64_t>(rank_tolerance.value_or(-1)));
  const auto factors = find_or_make<QrFactors>(problem.engine, key, [&] {
    ++problem.engine.counts.numeric_runs;
    auto made = std::make_shared<QrFactors>();
    made->decomposition = host::decompose(
        {A.rows(), A.cols(), read_doubles(as_dense(A)), is_complex_element(A.element())}, rule);
    made->size = A.rows() * A.cols() * size_of(A.element());
    return made;
  });
  const std::vector<double> x = factors->decomposition->solve(read_doubles(b));
  return {Ending::solved, untyped::make_vector(A.element(), {x.data(), A.cols()}, {})};
}

}  // namespace lazysparse::detail::solvers
