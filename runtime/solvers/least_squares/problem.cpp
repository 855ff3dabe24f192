#include "runtime/solvers/least_squares/problem.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/system.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {

std::shared_ptr<const Sizes> sizes_of(const Term& matrix) {
  const Term rows = apply_magnitudes(matrix, uniform_vector(matrix.cols(), 1.0));
  const Term cols = apply_magnitudes(untyped::adjoint(matrix), uniform_vector(matrix.rows(), 1.0));
  const Term scaled = apply_magnitudes(matrix, where(cols > 0.0, 1.0 / cols, 0.0));
  const auto sums =
      read_scalars({greatest(rows), least_positive(rows), greatest(cols), least_positive(cols),
                    greatest(scaled), least_positive(scaled), typical_size(rows)},
                   {cols});
  require_finite(sums[0] + sums[2], "lstsq", "matrix");
  auto sizes = std::make_shared<Sizes>(cols);
  sizes->greatest_row = sums[0];
  sizes->row_spread = std::max(sums[0] / sums[1], 1.0);
  sizes->greatest_column = sums[2];
  sizes->column_spread = std::max(sums[2] / sums[3], 1.0);
  sizes->greatest_scaled_row = sums[4];
  sizes->scaled_row_spread = std::max(sums[4] / sums[5], 1.0);
  sizes->heaviest_row = sums[0] / sums[6];
  return sizes;
}

Term with_even_rows(const Term& matrix) {
  const Term sums = apply_magnitudes(matrix, uniform_vector(matrix.cols(), 1.0));
  const Term scales = untyped::cast(where(sums > 0.0, 1.0 / sums, 0.0), matrix.element());
  return computed(untyped::diag(scales) * matrix);
}

LeastSquares::LeastSquares(Engine& owner, const Term& written, const Request& request)
    : engine(owner),
      matrix(with_parts_in_double(written)),
      damping(request.damping),
      matrix_free(request.matrix_free),
      element(written.element()),
      key(key_of(written, false)),
      sizes(find_or_make<Sizes>(engine, key_for("sizes", key), [&] { return sizes_of(matrix); })) {
  key.parameters.add(std::bit_cast<std::uint64_t>(damping));
}

Term LeastSquares::formed() const {
  if (damping == 0) return computed(matrix);
  const Term rows = untyped::identity(matrix.element(), matrix.cols()) * damping;
  return computed(untyped::vstack({matrix, matrix.rank() == Rank::dense ? as_dense(rows) : rows}));
}

Term LeastSquares::padded(const Term& b, const std::optional<Term>& so_far) const {
  if (damping == 0) return b;
  if (so_far) return untyped::vstack({b, *so_far * -damping});
  return untyped::vstack({b, untyped::zeros(b.rank(), b.element(), matrix.cols(), b.cols())});
}

double LeastSquares::norm() const {
  return std::hypot(std::sqrt(sizes->greatest_row) * std::sqrt(sizes->greatest_column), damping);
}

}  // namespace lazysparse::detail::solvers
