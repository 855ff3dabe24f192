// Smoothed-aggregation multigrid (Vaněk, Mandel and Brezina, 1996), set up on the device.
#pragma once

#include <vector>

#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {

struct Level {
  Kept matrix;
  /// A sweep of the smoother adds a multiple of the residual times these.
  Kept weights;
  /// From the next level to this one, and its adjoint.
  Kept prolongation;
  Kept restriction;
};

struct Hierarchy final : Datum {
  Hierarchy(const Term& matrix, std::vector<Level> upper, const Term& last_inverse)
      : finest(matrix), levels(std::move(upper)), coarsest_inverse(last_inverse) {}

  [[nodiscard]] std::int64_t bytes() const override;
  /// One V-cycle from zero: about inverse(finest) * b, as an expression. For a Hermitian
  /// semidefinite matrix it is a Hermitian definite operator.
  [[nodiscard]] Term cycle(Engine& engine, const Term& b) const;

  /// The operator, formed and divided by its extreme diagonal entry.
  Kept finest;
  std::vector<Level> levels;
  /// Sparse, so that a resident loop can apply it. Diagonal if smoothing is all that level needs.
  Kept coarsest_inverse;
  /// The aggregates were chosen for earlier values.
  bool has_old_aggregates = false;
};

/// From patterns alone: what the formed operator and its levels are likely to take.
[[nodiscard]] double multigrid_bytes(const Shape& shape, const Summary& matrix);
/// Whether they fit in memory, and in 32-bit indices.
[[nodiscard]] bool has_room_for_multigrid(const Shape& shape, const Summary& matrix,
                                          const Target& target);

/// Kept for the values, and its aggregates for the pattern, unless it is to be made `afresh`. Null
/// if the levels do not shrink. The diagonal must have one sign.
[[nodiscard]] std::shared_ptr<const Hierarchy> hierarchy_for(const System& system, bool afresh);

}  // namespace lazysparse::detail::solvers
