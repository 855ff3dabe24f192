// A null space that the user has given.
#pragma once

#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {

class NullSpace {
 public:
  NullSpace() = default;
  /// Throws InputError unless the columns of `vectors` are independent null vectors.
  NullSpace(const System& system, const Term& vectors);

  [[nodiscard]] bool is_empty() const { return basis_.empty(); }
  /// The part of `x` that is orthogonal to it.
  [[nodiscard]] Term removed_from(Term x) const;
  /// The part of `b` that can be in the range, as far as this null space tells.
  [[nodiscard]] Term reachable_part(const Term& b) const;

 private:
  /// Orthonormal.
  Terms basis_;
  bool annihilates_adjoint_ = false;
};

}  // namespace lazysparse::detail::solvers
