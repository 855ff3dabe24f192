#include "runtime/solvers/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "compiler/print/quantities.hpp"
#include "compiler/solver_names.hpp"
#include "runtime/engine.hpp"
#include "runtime/solvers/notation.hpp"

namespace lazysparse {
namespace {

std::string attempts_text(const SolveReport& report) {
  std::string text;
  for (const SolveAttempt& attempt : report.attempts) {
    text += fmt::format("\n  {} ({}): {}",
                        detail::solvers::words_for(attempt.method, attempt.preconditioner),
                        attempt.reason, attempt.outcome);
    if (attempt.iterations > 0) text += fmt::format(", {} iterations", attempt.iterations);
  }
  return text;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Method method) {
  return out << detail::solvers::word_for(method);
}

std::ostream& operator<<(std::ostream& out, Preconditioner preconditioner) {
  return out << detail::solvers::word_for(preconditioner);
}

std::ostream& operator<<(std::ostream& out, const SolveReport& report) {
  return out << fmt::format(
             "{}{}: relative residual {:.3g}, {} iterations{}",
             report.converged ? "converged" : "not converged",
             report.converged && report.limited_by_rounding ? " as far as rounding allows" : "",
             report.residual, report.iterations, attempts_text(report));
}

namespace detail::solvers {

void Record::add_attempt(const Rung& rung, Ending ending, std::int64_t iterations) {
  auto& attempts = report_.attempts;
  auto attempt = std::ranges::find_if(attempts, [&](const SolveAttempt& earlier) {
    return earlier.method == rung.method && earlier.preconditioner == rung.preconditioner &&
           earlier.reason == rung.reason;
  });
  const bool is_new = attempt == attempts.end();
  if (is_new) {
    attempt = attempts.insert(attempt,
                              {rung.method, 0, std::string(rung.reason), {}, rung.preconditioner});
  }
  const bool is_resumed = attempt->outcome == explanation_of(Ending::too_slow).what;
  if (is_resumed) attempt = std::rotate(attempt, attempt + 1, attempts.end());
  if (is_new || is_resumed || ending != Ending::solved)
    attempt->outcome = explanation_of(ending).what;
  attempt->iterations += iterations;
  report_.iterations += iterations;
}

void Record::add_column(Ending ending, double residual) {
  report_.residual = std::max(report_.residual, residual);
  report_.limited_by_rounding |= ending == Ending::solved_to_rounding;
  report_.converged &= ending < Ending::unchecked;
  if (!is_success(ending)) ending_ = ending;
}

Term for_each_column(const Term& rhs, const std::function<Term(const Term&, std::int64_t)>& solve) {
  if (rhs.rank() == Rank::vector) return solve(rhs, 0);
  Terms columns;
  for (std::int64_t j = 0; j < rhs.cols(); ++j) {
    columns.push_back(solve(computed(column_of(rhs, j)), j));
  }
  return computed(untyped::hstack(columns));
}

std::string room_figures(const Engine& engine, std::string_view what_takes, double bytes) {
  return fmt::format("{} about {}. The context has {} for everything, and {} of it is free. ",
                     what_takes, bytes_text(bytes),
                     bytes_text(as_double(engine.target.memory_bytes)),
                     bytes_text(as_double(engine.backend.pool->room())));
}

std::string copies_figures(const Engine& engine, double entries, Element element) {
  return room_figures(engine, "That needs the room of several copies, of which one takes",
                      entries * as_double(size_of(element) + size_of(Element::i32)));
}

void throw_failure(std::string_view problem, const Answer& answer) {
  const SolveReport& report = answer.report;
  const auto [cause, remedy] = explanation_of(answer.ending);
  throw SolveError(
      fmt::format("{} failed: {}. {}{} The relative residual is {:.3g}, after:{}", problem, cause,
                  answer.figures, remedy, report.residual, attempts_text(report)),
      report);
}

}  // namespace detail::solvers
}  // namespace lazysparse
