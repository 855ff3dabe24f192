// What a solve gives, put together from its attempts and its columns.
#pragma once

#include <functional>
#include <lazysparse/solve_report.hpp>

#include "runtime/language/node.hpp"
#include "runtime/solvers/ending.hpp"
#include "runtime/solvers/ladder.hpp"

namespace lazysparse::detail::solvers {

struct Answer {
  Term x;
  SolveReport report;
  /// Of the last column that failed, if one did.
  Ending ending = Ending::solved;
  /// Figures for the message of a failure, as a sentence.
  std::string figures = {};
};

class Record {
 public:
  /// An attempt that is repeated adds to its first entry, which moves to the end if it had only
  /// been stopped for its time.
  void add_attempt(const Rung& rung, Ending ending, std::int64_t iterations);
  void add_column(Ending ending, double residual);

  [[nodiscard]] Answer answer(const Term& x) const { return {x, report_, ending_}; }

 private:
  SolveReport report_ = {.converged = true, .attempts = {}};
  Ending ending_ = Ending::solved;
};

/// The results of `solve` for each column of `rhs` and its number, side by side; for a vector, a
/// vector.
[[nodiscard]] Term for_each_column(const Term& rhs,
                                   const std::function<Term(const Term&, std::int64_t)>& solve);

/// For an answer that failed for lack of memory. `what_takes` is such as "Multigrid takes".
[[nodiscard]] std::string room_figures(const Engine& engine, std::string_view what_takes,
                                       double bytes);
/// The same for sparse factors, or a preconditioner, with so many entries.
[[nodiscard]] std::string copies_figures(const Engine& engine, double entries, Element element);

/// `problem` is such as "solve with a 3x3 matrix".
[[noreturn]] void throw_failure(std::string_view problem, const Answer& answer);

}  // namespace lazysparse::detail::solvers
