// What the solves so far have shown about a pattern.
#pragma once

#include <lazysparse/solve_report.hpp>
#include <map>
#include <set>
#include <utility>

#include "compiler/digest.hpp"

namespace lazysparse::detail::solvers {

struct Experience {
  using Choice = std::pair<Method, Preconditioner>;

  struct Pace {
    double iterations_a_digit = 0;
    /// Otherwise it was stopped for being slow, and this is a projection.
    bool has_converged = false;
  };

  std::map<Choice, Pace> paces = {};
  /// The least that the diagonal has outweighed the rest of the rows since the paces are kept.
  double least_dominance = 1;
  std::int64_t solves = 0;
  /// By the cost model, as are all times here.
  double seconds = 0;

  // These come from values that may have changed since, so they are dropped now and then.
  std::set<Choice> failures = {};
  bool is_indefinite = false;
  bool is_singular = false;
  /// The greatest for which the paces were dropped.
  double dominance_tried = 0;

  /// The latest values, the time spent on them, and what is set up for them.
  Digest values = {};
  double seconds_on_values = 0;
  std::set<Choice> ready = {};
};

}  // namespace lazysparse::detail::solvers
