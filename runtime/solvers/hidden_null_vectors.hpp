// Further solves, which show whether a solution from an iteration owes its size to a null vector.
#pragma once

#include "runtime/solvers/iterative.hpp"

namespace lazysparse::detail::solvers {

/// Why the successful `outcome` of `method` cannot stand, if so.
[[nodiscard]] std::optional<Ending> doubt_about(const System& system, const Goal& goal,
                                                const Outcome& outcome,
                                                const IterativeMethod& method, bool had_start);

}  // namespace lazysparse::detail::solvers
