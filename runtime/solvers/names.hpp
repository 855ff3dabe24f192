// Methods and preconditioners by name.
#pragma once

#include <array>
#include <lazysparse/solve_report.hpp>
#include <string_view>
#include <utility>

namespace lazysparse::detail::solvers {

inline constexpr auto method_words = std::to_array<std::pair<std::string_view, Method>>({
    {"automatic", Method::automatic},
    {"triangular", Method::triangular},
    {"cholesky", Method::cholesky},
    {"lu", Method::lu},
    {"cg", Method::cg},
    {"minres", Method::minres},
    {"bicgstab", Method::bicgstab},
    {"qr", Method::qr},
    {"lsqr", Method::lsqr},
});

inline constexpr auto preconditioner_words =
    std::to_array<std::pair<std::string_view, Preconditioner>>({
        {"automatic", Preconditioner::automatic},
        {"none", Preconditioner::none},
        {"jacobi", Preconditioner::jacobi},
    });

constexpr std::string_view word_for(Method method) {
  for (const auto& [word, named] : method_words) {
    if (named == method) return word;
  }
  return "unknown";
}

}  // namespace lazysparse::detail::solvers
