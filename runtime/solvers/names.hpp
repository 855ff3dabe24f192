// Methods and preconditioners by name.
#pragma once

#include <array>
#include <lazysparse/solve_report.hpp>
#include <string>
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
        {"amg", Preconditioner::amg},
        {"block_jacobi", Preconditioner::block_jacobi},
        {"chebyshev", Preconditioner::chebyshev},
    });

template <class Words, class Choice>
constexpr std::string_view word_among(const Words& words, Choice choice) {
  for (const auto& [word, named] : words) {
    if (named == choice) return word;
  }
  return "unknown";
}

constexpr std::string_view word_for(Method method) { return word_among(method_words, method); }
constexpr std::string_view word_for(Preconditioner preconditioner) {
  return word_among(preconditioner_words, preconditioner);
}

/// Such as "cg with amg".
inline std::string words_for(Method method, Preconditioner preconditioner) {
  std::string words(word_for(method));
  if (preconditioner != Preconditioner::none)
    words.append(" with ").append(word_for(preconditioner));
  return words;
}

}  // namespace lazysparse::detail::solvers
