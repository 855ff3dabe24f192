// Takes a least-squares problem up its ladder of methods, one right-hand side at a time.
#pragma once

#include "runtime/engine.hpp"
#include "runtime/solvers/answer.hpp"
#include "runtime/solvers/ladder.hpp"

namespace lazysparse::detail::solvers {

[[nodiscard]] std::vector<Rung> least_squares_ladder(const Shape& shape, const Facts& facts,
                                                     const Request& request, const Target& target);

/// The operands are as for run_solve, and not empty.
[[nodiscard]] Answer solve_least_squares(Engine& engine, const Term& matrix, const Term& rhs,
                                         const Request& request);

}  // namespace lazysparse::detail::solvers
