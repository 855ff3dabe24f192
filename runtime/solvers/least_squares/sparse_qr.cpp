// What is factored is the tall one of A and A', with its columns scaled to one size.
#include "runtime/solvers/host/qr/sparse_qr.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "runtime/solvers/least_squares/qr_factors.hpp"
#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {
namespace {

struct KeptOrdering final : Datum {
  explicit KeptOrdering(host::QrOrdering made) : ordering(std::move(made)) {}
  [[nodiscard]] std::int64_t bytes() const override { return std::ssize(ordering.columns) * 8; }

  host::QrOrdering ordering;
};

/// The rows of a transpose are the columns of the original.
host::TallMatrix tall_form_of(const Term& A) {
  const Term by_columns = computed(A.rows() < A.cols() ? untyped::transpose(untyped::adjoint(A))
                                                       : untyped::transpose(A));
  host::TallMatrix tall{by_columns.cols(), is_complex_element(A.element())};
  untyped::read_pattern(by_columns, tall.offsets, tall.indices);
  tall.values.resize(tall.indices.size() * (tall.complex ? 2 : 1));
  untyped::read_values(by_columns, tall.values.data());
  return tall;
}

/// By powers of two, so that the largest entry of each is about 1. Gives a factor for each number
/// of a solution.
std::vector<double> scale_columns(host::TallMatrix& tall) {
  const std::int64_t width = tall.complex ? 2 : 1;
  std::vector<double> scales;
  for (std::int64_t j = 0; j < tall.cols(); ++j) {
    const std::span column(tall.values.begin() + tall.offsets[j] * width,
                           tall.values.begin() + tall.offsets[j + 1] * width);
    double largest = std::numeric_limits<double>::min();
    for (const double entry : column) largest = std::max(largest, std::abs(entry));
    scales.insert(scales.end(), width, std::ldexp(1.0, -std::ilogb(largest)));
    for (double& entry : column) entry *= scales.back();
  }
  return scales;
}

std::vector<double> times_scales(std::vector<double> columns, const std::vector<double>& scales) {
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] *= scales[k % scales.size()];
  return columns;
}

std::shared_ptr<const KeptOrdering> kept_ordering(Engine& engine, const Term& stored,
                                                  const std::function<host::QrOrdering()>& make) {
  return find_or_make<KeptOrdering>(engine, key_for("qr order", key_of(stored, true)), [&] {
    ++engine.counts.symbolic_runs;
    return std::make_shared<KeptOrdering>(make());
  });
}

// The reflectors take more than R, and the more so the taller the matrix.
double sparse_qr_bytes(const host::QrOrdering& ordering, const Term& matrix) {
  const double tallness = as_double(std::max(matrix.rows(), matrix.cols())) /
                          as_double(std::min(matrix.rows(), matrix.cols()));
  return (2 + 2 * tallness) * ordering.entries * as_double(size_of(matrix.element()));
}

}  // namespace

host::QrOrdering sparse_qr_ordering(Engine& engine, const Term& matrix) {
  return kept_ordering(engine, matrix, [&] { return host::order_for_qr(tall_form_of(matrix)); })
      ->ordering;
}

std::shared_ptr<QrFactors> sparse_qr(Engine& engine, const Term& matrix, double tolerance) {
  host::TallMatrix tall = tall_form_of(matrix);
  const auto kept = kept_ordering(engine, matrix, [&] { return host::order_for_qr(tall); });
  const double bytes = sparse_qr_bytes(kept->ordering, matrix);
  if (bytes > as_double(engine.target.memory_bytes)) {
    return std::make_shared<QrFactors>(Ending::too_large, bytes);
  }
  ++engine.counts.numeric_runs;
  const std::vector<double> scales = scale_columns(tall);
  const int threads = engine.target.deterministic ? 1 : engine.backend.qr->host_threads();
  const std::shared_ptr<host::SparseQr> qr =
      host::factor_sparse_qr(tall, kept->ordering, tolerance, threads);
  if (!qr) return std::make_shared<QrFactors>(Ending::rank_deficient);

  auto factors = std::make_shared<QrFactors>();
  factors->least_singular_value = qr->least_singular_value();
  factors->size = qr->bytes() + std::ssize(scales) * 8;
  factors->solve = [qr, scales, is_wide = matrix.rows() < matrix.cols(), n = matrix.cols()](
                       Engine&, const Term& b) {
    const std::vector<double> x = is_wide ? qr->shortest(times_scales(read_doubles(b), scales))
                                          : times_scales(qr->fit(read_doubles(b)), scales);
    const RawArray entries{x.data(), n * b.cols()};
    return b.rank() == Rank::vector
               ? untyped::make_vector(b.element(), entries, {})
               : untyped::make_dense(b.element(), n, b.cols(), entries, false, {});
  };
  return factors;
}

}  // namespace lazysparse::detail::solvers
