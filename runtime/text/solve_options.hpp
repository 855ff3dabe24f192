// Solver options by name.
#pragma once

#include <array>
#include <lazysparse/solve_report.hpp>
#include <string_view>
#include <utility>

namespace lazysparse::detail::text {

class Call;

inline constexpr auto method_words = std::to_array<std::pair<std::string_view, Method>>({
    {"automatic", Method::automatic},
    {"triangular", Method::triangular},
    {"cholesky", Method::cholesky},
    {"lu", Method::lu},
    {"cg", Method::cg},
});

inline constexpr auto preconditioner_words =
    std::to_array<std::pair<std::string_view, Preconditioner>>({
        {"automatic", Preconditioner::automatic},
        {"none", Preconditioner::none},
        {"jacobi", Preconditioner::jacobi},
    });

/// The scope's options, changed by argument k if there is one: {.method = cg, .tolerance = 1e-8}.
[[nodiscard]] SolveOptions solve_options(const Call& call, std::size_t k);

}  // namespace lazysparse::detail::text
