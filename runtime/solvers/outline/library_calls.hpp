// What each library is asked, phase by phase.
#pragma once

#include <string>
#include <vector>

#include "runtime/solvers/direct/routes.hpp"

namespace lazysparse::detail::solvers {

struct Call {
  /// Empty if there is no such phase.
  std::string routine = {};
  /// In their order, where there are several.
  std::vector<std::string> calls = {};
  std::string host_waits_for = {};
};

struct LibraryCalls {
  Call analysis;
  Call factoring;
  Call substitution;
};

[[nodiscard]] LibraryCalls calls_for(Route route, Elimination kind, bool on_gpu);
[[nodiscard]] LibraryCalls calls_for_tridiagonal(const Target& target, std::int64_t rows,
                                                 std::int64_t columns);
[[nodiscard]] LibraryCalls calls_for_dense_qr(bool on_gpu);
[[nodiscard]] LibraryCalls calls_for_sparse_qr(bool on_gpu);

}  // namespace lazysparse::detail::solvers
