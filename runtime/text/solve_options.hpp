// Solver options by name.
#pragma once

#include <lazysparse/solve_report.hpp>

#include "runtime/solvers/names.hpp"

namespace lazysparse::detail::text {

class Call;

using solvers::method_words;
using solvers::preconditioner_words;

/// The scope's options, changed by argument k if there is one: {.method = cg, .tolerance = 1e-8}.
[[nodiscard]] SolveOptions solve_options(const Call& call, std::size_t k);

/// Likewise: {.damping = 0.1}. Of the scope's options, the method and max_iterations apply.
[[nodiscard]] LstsqOptions lstsq_options(const Call& call, std::size_t k);

}  // namespace lazysparse::detail::text
