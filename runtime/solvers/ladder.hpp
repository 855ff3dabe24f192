// Which methods a square system is given to, and in what order. Decided from patterns alone.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/graph.hpp"
#include "compiler/target.hpp"
#include "runtime/solvers/request.hpp"

namespace lazysparse::detail::solvers {

/// When a rung is tried. Those with a condition are passed over in silence if it does not hold.
enum class When : unsigned char {
  always,
  triangular,
  may_be_definite,
  indefinite,
  not_hermitian,
};

/// Where the choice of a preconditioner for CG stands.
enum class CgStage : unsigned char { jacobi, multigrid, jacobi_again };

struct Rung {
  Method method = Method::automatic;
  When when = When::always;
  std::string_view reason;
  /// The variant of a factorisation for singular matrices.
  bool regularised = false;
  /// An iteration that has not got halfway after so long yields to the next rung. 0: no limit.
  double seconds = 0;
  Preconditioner preconditioner = Preconditioner::none;
  /// If it has one, it is tried only at that stage.
  std::optional<CgStage> stage = {};
};

[[nodiscard]] std::vector<Rung> ladder_for(const Shape& shape, const Facts& facts,
                                           const Request& request, const Target& target);

/// Leaving aside the rare matrix that is triangular by its values alone.
[[nodiscard]] inline const Rung& first_likely(const std::vector<Rung>& ladder) {
  return ladder[ladder.front().when == When::triangular ? 1 : 0];
}

}  // namespace lazysparse::detail::solvers
