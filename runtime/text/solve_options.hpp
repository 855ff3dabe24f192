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

}  // namespace lazysparse::detail::text
