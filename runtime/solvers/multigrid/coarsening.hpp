// The choice of aggregates for one level, which serves for as long as the level keeps its pattern.
#pragma once

#include "runtime/solvers/kept.hpp"

namespace lazysparse::detail::solvers {

struct Coarsening {
  /// Rows x aggregates, with a one for each member.
  Term tentative;
  /// The level's matrix without its weak entries, if it has any.
  std::optional<Term> filtered;
  /// It was chosen for earlier values.
  bool is_old = false;
};

[[nodiscard]] Coarsening coarsening_for(Engine& engine, const Term& matrix, bool afresh);

}  // namespace lazysparse::detail::solvers
