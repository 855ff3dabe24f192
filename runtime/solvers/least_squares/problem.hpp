// A least-squares problem, and the methods for it. Each gives an x in double precision that is as
// accurate as that of a QR factorisation, or else says why it cannot.
#pragma once

#include <functional>
#include <string>

#include "runtime/solvers/ending.hpp"
#include "runtime/solvers/kept.hpp"
#include "runtime/solvers/request.hpp"

namespace lazysparse::detail::solvers {

/// A method that treats all rows alike loses the ratio of their sizes on the light ones. So much
/// it may lose.
constexpr double widest_spread(Element element) { return is_single(element) ? 1e2 : 1e4; }

/// Sums of magnitudes. A spread is the largest over the smallest that is not zero.
struct Sizes final : Datum {
  explicit Sizes(const Term& column_sums) : columns(column_sums) {}
  [[nodiscard]] std::int64_t bytes() const override { return columns.bytes(); }
  /// Whether the rows are uneven in a way that is not worth a trial. Light ones alone need do no
  /// harm.
  [[nodiscard]] bool has_weights_beyond(double widest) const {
    return row_spread > widest && scaled_row_spread > widest &&
           heaviest_row * heaviest_row > widest;
  }

  Kept columns;
  double greatest_row = 0;
  double greatest_column = 0;
  double row_spread = 1;
  double column_spread = 1;
  /// With each column divided by its sum.
  double greatest_scaled_row = 0;
  double scaled_row_spread = 1;
  /// The greatest row over a typical one.
  double heaviest_row = 1;
};

/// Throws InputError if the matrix holds NaN or Inf.
[[nodiscard]] std::shared_ptr<const Sizes> sizes_of(const Term& matrix);

/// It has the same rank.
[[nodiscard]] Term with_even_rows(const Term& matrix);

struct LeastSquares {
  LeastSquares(Engine& owner, const Term& written, const Request& request);

  /// The stored matrix, with the rows for damping below the others.
  [[nodiscard]] Term formed() const;
  /// Right-hand sides for that, or residuals after the solution `so_far`.
  [[nodiscard]] Term padded(const Term& b, const std::optional<Term>& so_far = {}) const;
  /// A bound on the 2-norm, with the damping.
  [[nodiscard]] double norm() const;
  [[nodiscard]] bool is_wide() const { return damping == 0 && matrix.rows() < matrix.cols(); }
  /// Whether the damping alone keeps the problem well conditioned.
  [[nodiscard]] bool is_well_damped() const { return damping * widest_spread(element) >= norm(); }
  [[nodiscard]] bool is_wide_and_well_damped() const {
    return matrix.rows() < matrix.cols() && is_well_damped();
  }
  /// Then only a faint damping holds x out of the null space, which rounding can overcome.
  [[nodiscard]] bool is_wide_and_faintly_damped() const {
    return damping > 0 && matrix.rows() < matrix.cols() && !is_well_damped();
  }

  Engine& engine;
  /// In double precision, and lazy if it was written so.
  Term matrix;
  double damping;
  bool matrix_free;
  /// Of the caller's data.
  Element element;
  /// Stands for the matrix and the damping.
  ArtefactKey key;
  /// Without the damping.
  std::shared_ptr<const Sizes> sizes;
};

struct Fit {
  Ending ending = Ending::solved;
  std::optional<Term> x = {};
  std::int64_t iterations = 0;
  /// For factors that are too large, as in Answer.
  std::string figures = {};
};

/// Gets a right-hand side; or a residual, and the x that it is to correct, which damping pulls on
/// too.
using FitTo = std::function<Fit(const Term&, const std::optional<Term>&)>;

/// For a method that is accurate only relative to the largest terms, and may lose a factor of
/// `widest`.
[[nodiscard]] Fit refine_past_heavy_rows(const LeastSquares& problem, const Term& b, double widest,
                                         const FitTo& fit_to);

// These two take a vector or dense columns.
/// For any rank and any weights.
[[nodiscard]] Fit fit_by_dense_qr(const LeastSquares& problem, const Term& b,
                                  std::optional<double> rank_tolerance);
/// For full rank, and rows of similar size.
[[nodiscard]] Fit fit_by_sparse_qr(const LeastSquares& problem, const Term& b);

/// Whether uneven rows hide a lack of rank, which only dense QR can then deal with. By sparse QR.
[[nodiscard]] bool is_weighted_without_rank(const LeastSquares& problem);

/// By LU of the augmented system. For full rank.
[[nodiscard]] Fit fit_by_lu(const LeastSquares& problem, const Term& b);

struct LsmrSettings {
  std::int64_t most_iterations = 0;
  /// It gives up unless it is on course to end in about so many iterations.
  std::optional<double> patience = {};
  // In double precision. They serve only where the solution is unique.
  std::optional<Term> guess = {};
  std::optional<Term> preconditioner = {};
  /// As in Watch, for the residual relative to `b`.
  std::function<bool(std::int64_t, double)> tell = {};
};

/// For any rank, but only for rows of similar size.
[[nodiscard]] Fit fit_by_lsmr(const LeastSquares& problem, const Term& b,
                              const LsmrSettings& settings);

}  // namespace lazysparse::detail::solvers
