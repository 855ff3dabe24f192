// The ways in which an attempt at a solution can end.
#pragma once

#include <string_view>

namespace lazysparse::detail::solvers {

enum class Ending : unsigned char {
  solved,
  solved_to_rounding,
  unchecked,
  not_hermitian,
  not_definite,
  not_triangular,
  not_tridiagonal,
  /// Factors that are made without pivoting met a pivot that they cannot use.
  bad_pivot,
  singular,
  breakdown,
  too_slow,
  iteration_limit,
  stalled,
  too_large,
  no_hierarchy,
  no_room,
  overflow,
  rank_deficient,
  uneven_rows,
  /// LSMR is unfit for the rows, and there is no room for anything else.
  uneven_and_too_large,
  // After these, no other method can do better.
  inconsistent,
  ill_conditioned,
  tolerance_out_of_reach,
  cancelled,
};

constexpr bool is_success(Ending ending) { return ending <= Ending::unchecked; }
constexpr bool is_final(Ending ending) {
  return is_success(ending) || ending >= Ending::inconsistent;
}

struct Explanation {
  std::string_view what;
  std::string_view remedy = {};
};

[[nodiscard]] Explanation explanation_of(Ending ending);

}  // namespace lazysparse::detail::solvers
