// What explain shows of a solve: its methods, and the steps of the one that is likeliest to end it.
#include <fmt/format.h>

#include "compiler/solver_names.hpp"
#include "runtime/solvers/iterative.hpp"
#include "runtime/solvers/least_squares/controller.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/outline/phases.hpp"
#include "runtime/solvers/solve_step.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail {
namespace solvers {
namespace {

std::string words_of(const Rung& rung) { return words_for(rung.method, rung.preconditioner); }

/// It refers to the attempt's reason.
Rung rung_of(const SolveAttempt& attempt, const std::vector<Rung>& ladder) {
  const auto found = std::ranges::find_if(ladder, [&](const Rung& rung) {
    return rung.method == attempt.method && rung.preconditioner == attempt.preconditioner &&
           rung.reason == attempt.reason;
  });
  if (found != ladder.end()) return *found;
  return {attempt.method, When::always, attempt.reason, false, attempt.preconditioner};
}

/// Nothing if there was no choice.
std::optional<Decision> decision_for(const Rung& shown, const std::vector<Rung>& ladder,
                                     const std::optional<Latest>& latest) {
  const Rung& first = first_likely(ladder);
  if (latest && words_of(first) != words_of(shown)) {
    return Decision{"method", words_of(shown),
                    latest->has_same_values ? "it solved the latest system with these values"
                                            : "it solved the latest system with this pattern; "
                                              "values of another kind go to another method",
                    words_of(first)};
  }
  const auto rival = std::ranges::find_if(ladder, [&](const Rung& rung) {
    return &rung > &first && !is_iterative(rung.method) && rung.method != first.method;
  });
  if (rival == ladder.end() || rival->regularised) return std::nullopt;
  const bool is_reason_its_route = is_elimination(first.method) || first.method == Method::qr;
  return Decision{
      "method", words_of(shown) + " first",
      is_reason_its_route ? "it costs less, if the values suit it" : std::string(first.reason),
      words_of(*rival)};
}

/// The expressions of a method that is all in the language, and needs no values to be written.
Terms terms_of(const Rung& rung, const Term& matrix, const Term& rhs, const Request& request,
               const Target& target) {
  const Preconditioner choice = rung.preconditioner;
  const bool needs_values = choice == Preconditioner::amg || choice == Preconditioner::ilu ||
                            choice == Preconditioner::ic;
  const bool iterates = is_iterative(rung.method) && rung.method != Method::lsmr && !needs_values;
  if (!iterates && (rung.method != Method::triangular || request.task == Task::factorize))
    return {};

  const Term b = in_double(column_of(rhs, 0));
  const Summary pattern = facts_of(matrix).summary;
  const Term x =
      iterates ? outline_iteration(matrix, b,
                                   iterative_method(rung.method, choice, request.options), target)
      : pattern.below == 0 && pattern.above == 0
          ? b / untyped::diagonal(matrix)
          : solve_triangular(as_sparse(matrix), b, pattern.above <= pattern.below);
  return {x, length(b - apply_by_parts(matrix, x))};
}

/// What comes before the phases of another method.
Terms operator_terms(const Rung& rung, const Term& matrix, const Term& rhs) {
  if (operands_of(matrix).empty()) return {};
  if (rung.method != Method::lsmr) return {matrix};
  return {untyped::multiply(untyped::adjoint(matrix), in_double(column_of(rhs, 0)))};
}

}  // namespace
}  // namespace solvers

SolveOutline outline_solve(const Operation& solve, const Terms& operands, const Target& target,
                           const std::optional<KnownOperator>& known) {
  using namespace solvers;  // NOLINT(google-build-using-namespace)
  const Term& written = operands[0];
  if (written.rows() == 0 || solve.shape.rows == 0 || solve.shape.cols == 0)
    return {{"nothing to solve"}};
  const Request request = outline_of(solve, operands);
  const Facts facts = facts_with(written, request.options.assume);
  const auto ladder = (request.task == Task::least_squares ? least_squares_ladder : ladder_for)(
      shape_of(written), facts, request, target);
  SolveOutline outline;
  for (const Rung& rung : ladder) {
    outline.ladder.push_back(fmt::format("{}: {}", words_of(rung), rung.reason));
  }

  std::optional<Latest> latest;
  if (known) latest = peek_latest(known->engine, known->matrix, request, known->has_values);
  // Which triangle the values fill says nothing about the next ones.
  if (latest && !latest->has_same_values &&
      rung_of(latest->attempt, ladder).when == When::triangular)
    latest.reset();
  // Deterministic mode starts at the bottom of the ladder each time.
  const Rung& first = first_likely(ladder);
  if (latest && target.deterministic && !latest->has_same_values &&
      words_of(rung_of(latest->attempt, ladder)) != words_of(first))
    latest.reset();
  const Rung shown = latest ? rung_of(latest->attempt, ladder) : first;
  outline.method = words_of(shown);
  outline.decision = decision_for(shown, ladder, latest);

  const Term matrix = with_parts_in_double(written);
  outline.terms = terms_of(shown, matrix, operands[1], request, target);
  if (!outline.terms.empty() || shown.method == Method::triangular) return outline;
  if (!latest || !latest->is_set_up) outline.terms = operator_terms(shown, matrix, operands[1]);
  Phases phases = phases_of(
      {shown, request.task, shape_of(written), facts.summary, target, solve.shape.cols, latest});
  outline.phases = std::move(phases.steps);
  outline.lasting_bytes = phases.lasting_bytes;
  return outline;
}

}  // namespace lazysparse::detail
