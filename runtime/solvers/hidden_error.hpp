// What a bad scaling of the columns hides from both norms of the residual. Each measure is relative
// to `x`: 0 if rounding explains it, and nothing if the matrix cannot hide that kind of error.
#pragma once

#include "runtime/solvers/system.hpp"

namespace lazysparse::detail::solvers {

/// Whether every diagonal entry is known to have a fair share of its row.
[[nodiscard]] bool has_strong_diagonal(const System& system);

/// The larger of the errors beside heavy columns and beside faint entries.
[[nodiscard]] std::optional<Term> hidden_error(const System& system, const Term& x,
                                               const Term& residual);

/// For factors with a shift, which leaves a small error of its own.
[[nodiscard]] std::optional<Term> gross_hidden_error(const System& system, const Term& x,
                                                     const Term& residual);

}  // namespace lazysparse::detail::solvers
