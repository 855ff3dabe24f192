#include "runtime/solvers/column_blocks.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/solvers/hidden_error.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Of each column as it is, and then of each with the rows scaled to a common size.
Term column_squares(const System& system, const Term& block) {
  const Term sizes = magnitude(block);
  const auto sums = [](const Term& entries) {
    return untyped::col_sums(entrywise(Function::multiply, entries, entries));
  };
  return untyped::vstack({sums(sizes), sums(untyped::diag(1.0 / system.row_sizes()) * sizes)});
}

/// Of a random mixture of the columns, each of length 1, which stands for all of them.
double hidden_error_of_block(const System& system, const Term& X, const Term& R) {
  const Term sizes = magnitude(in_double(X));
  const Term sums = untyped::col_sums(sizes);
  const Term shares =
      untyped::cast(where(sums > 0.0, (random_vector(X.cols(), 8) + 0.5) / sums, 0.0), R.element());
  const auto error = hidden_error(system, in_double(X) * shares, R * shares);
  return error ? read_scalars({*error}).front() : 0;
}

/// Outside this range, squares that matter may have overflowed or vanished.
bool is_safe_square(double square) { return square > 1e-200 && square < 1e200; }

}  // namespace

std::int64_t block_width(const System& system) {
  // The block, its solution, its residual and their workspace take a small part of the memory.
  const std::int64_t column_bytes = system.size * size_of(system.matrix.element());
  const std::int64_t room = std::min(system.engine.target.memory_bytes / 64, std::int64_t{1} << 28);
  return std::clamp<std::int64_t>(room / column_bytes, 1, most_block_columns);
}

SolvedBlock solve_block(const System& system, Corrector& factors, const Term& rhs,
                        double tolerance) {
  const Term B = computed(in_double(rhs));
  const std::vector<double> given = read_doubles(column_squares(system, B));
  const auto width = static_cast<std::size_t>(B.cols());
  Term X = factors.correct(B, 1, 0);
  for (int step = 0;; ++step) {
    SolvedBlock block{untyped::cast(X, rhs.element()), {}};
    const Term R = B - apply_by_parts(system.matrix, block.x);
    const Term squares = column_squares(system, R);
    untyped::evaluate({block.x, R, squares});
    const std::vector<double> left = read_doubles(squares);

    const bool hides_nothing = hidden_error_of_block(system, block.x, R) <= tolerance;
    const double aim =
        factors.needs_polish ? std::min(tolerance, rounding_level(system)) : tolerance;
    bool is_finished = hides_nothing;
    for (std::size_t j = 0; j < width; ++j) {
      const double plain = std::sqrt(left[j] / given[j]);
      const double scaled = std::sqrt(left[width + j] / given[width + j]);
      const auto meets = [&](double bound) { return plain <= bound && scaled <= bound; };
      const bool is_solved = is_safe_square(given[j]) && is_safe_square(given[width + j]) &&
                             meets(tolerance) && hides_nothing;
      block.residuals.push_back(is_solved ? std::optional(plain) : std::nullopt);
      is_finished &= meets(aim);
    }
    if (step > 0 || is_finished) return block;
    X = in_double(block.x) + factors.correct(R, 1, 0);
  }
}

}  // namespace lazysparse::detail::solvers
