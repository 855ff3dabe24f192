// Which methods a square system may be given to. Decided from patterns alone. They are tried in
// this order, except that the iterations and the first factorisation after them are in a Race.
#pragma once

#include <algorithm>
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
  /// An earlier method has broken down, or has reached a limit that the user did not set.
  after_breakdown,
};

/// When an iteration enters the race.
enum class Entry : unsigned char { at_once, if_slow, if_repeated };

struct Rung {
  Method method = Method::automatic;
  When when = When::always;
  std::string_view reason;
  /// The variant of a factorisation for singular matrices.
  bool regularised = false;
  Preconditioner preconditioner = Preconditioner::none;
  Entry entry = Entry::at_once;
};

[[nodiscard]] std::vector<Rung> ladder_for(const Shape& shape, const Facts& facts,
                                           const Request& request, const Target& target);

/// The one change that values make. Chebyshev divides by the sums of the rows, and so unlike Jacobi
/// suffers from scaling. It stays first only if each diagonal entry has a good share of its sum,
/// and most do not have so much that the system is too easy for a polynomial.
[[nodiscard]] std::vector<Rung> for_diagonal_shares(std::vector<Rung> ladder, double least,
                                                    double mean);

/// Leaving aside the rare matrix that is triangular by its values alone.
[[nodiscard]] inline const Rung& first_likely(const std::vector<Rung>& ladder) {
  return *std::ranges::find_if(ladder, [](const Rung& rung) {
    return rung.when != When::triangular && rung.entry == Entry::at_once;
  });
}

}  // namespace lazysparse::detail::solvers
