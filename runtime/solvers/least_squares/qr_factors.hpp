// Orthogonal factors of a stored matrix in double precision.
#pragma once

#include <functional>

#include "runtime/solvers/answer.hpp"
#include "runtime/solvers/host/qr/sparse_qr.hpp"
#include "runtime/solvers/kept.hpp"

namespace lazysparse::detail::solvers {

struct QrFactors final : Datum {
  explicit QrFactors(std::optional<Ending> why_unusable = {}, double wanted = 0)
      : defect(why_unusable), wanted_bytes(wanted) {}
  [[nodiscard]] std::int64_t bytes() const override { return size; }
  /// For the message of factors that are too large.
  [[nodiscard]] std::string figures(const Engine& engine) const {
    return room_figures(engine, "They take", wanted_bytes);
  }

  std::optional<Ending> defect;
  /// Of factors that are too large.
  double wanted_bytes;
  bool full_rank = true;
  /// Of sparse factors: an estimate for the tall form of the matrix, with columns of size 1.
  double least_singular_value = 0;
  std::int64_t size = 0;
  /// For a vector or for dense columns: the shortest x that minimises the residual.
  std::function<Term(Engine&, const Term&)> solve;
};

struct RankRule {
  /// Pivots no larger than this times the first count as zero.
  double tolerance = 0;
  /// The rule applies to the matrix with all rows scaled to one size, since weights on the rows do
  /// not change the rank.
  bool ignores_weights = false;
  /// The columns have full rank if they have it when scaled to one size.
  bool ignores_column_scales = false;
  /// Of what those two ignore.
  double spread = 1;
};

[[nodiscard]] bool dense_qr_fits(const Shape& shape, const Target& target);

/// A complete orthogonal decomposition, on the device. Sorted rows and pivoted columns make it
/// accurate row by row, however the rows are weighted (Cox and Higham). `norm` is about the size of
/// the largest entries.
[[nodiscard]] std::shared_ptr<QrFactors> dense_qr(Engine& engine, const Term& matrix, double norm,
                                                  RankRule rule);

// These two need SuiteSparse. The ordering is kept for the pattern.
[[nodiscard]] host::QrOrdering sparse_qr_ordering(Engine& engine, const Term& matrix);
/// On the host, and for full rank only. `tolerance` is for a matrix with columns of size 1.
[[nodiscard]] std::shared_ptr<QrFactors> sparse_qr(Engine& engine, const Term& matrix,
                                                   double tolerance);

}  // namespace lazysparse::detail::solvers
