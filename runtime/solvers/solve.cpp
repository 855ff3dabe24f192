// The entry points of the solvers: for users, for the executor and for explain.
#include <fmt/core.h>

#include <lazysparse/solve.hpp>
#include <new>

#include "runtime/solvers/controller.hpp"
#include "runtime/solvers/iterative.hpp"
#include "runtime/solvers/ladder.hpp"
#include "runtime/solvers/least_squares/controller.hpp"
#include "runtime/solvers/names.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/solve_step.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail {
namespace {

using solvers::Answer;
using solvers::Request;
using solvers::Task;

std::string problem_text(const Term& matrix, Task task) {
  return fmt::format("{} with a {}x{} matrix", solvers::function_name(task), matrix.rows(),
                     matrix.cols());
}

Answer answer(Engine& engine, const Term& matrix, const Term& rhs, const Request& request) {
  // What the solvers make from numbers alone must land in this context too.
  const ContextScope scope(Access::context(engine.shared_from_this()));
  if (matrix.rows() == 0 || matrix.cols() == 0 || rhs.cols() == 0) {
    return solvers::Record().answer(
        solvers::computed(untyped::zeros(rhs.rank(), rhs.element(), matrix.cols(), rhs.cols())));
  }
  try {
    return request.task == Task::least_squares
               ? solvers::solve_least_squares(engine, matrix, rhs, request)
               : solvers::solve_square(engine, matrix, rhs, request);
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(fmt::format("{}: the factors do not fit in the host's memory.",
                                  problem_text(matrix, request.task)));
  }
}

SolveResult<Term> answer_now(const Term& matrix, const Term& rhs, const Request& request) {
  const Context context = untyped::context_of(solvers::make_solve(matrix, rhs, request));
  const Term written = solvers::with_parts_assigned(matrix, context);
  const Term b = solvers::assigned_in(context, rhs);
  untyped::evaluate({b});  // throws if it is a traced value
  Engine& engine = *Access::engine(context);
  const EngineLock lock(engine);
  Answer result = answer(engine, written, b, request);
  return {result.x, std::move(result.report)};
}

Request least_squares_request(const LstsqOptions& options) {
  return {Task::least_squares,
          {.method = options.method, .max_iterations = options.max_iterations},
          options.damping,
          options.rank_tolerance};
}

}  // namespace

Term untyped::solve(const Term& matrix, const Term& rhs, const SolveOptions& options) {
  return solvers::make_solve(matrix, rhs, {Task::solve, options});
}

SolveResult<Term> untyped::try_solve(const Term& matrix, const Term& rhs,
                                     const SolveOptions& options) {
  return answer_now(matrix, rhs, {Task::solve, options});
}

Term untyped::lstsq(const Term& matrix, const Term& rhs, const LstsqOptions& options) {
  return solvers::make_solve(matrix, rhs, least_squares_request(options));
}

SolveResult<Term> untyped::try_lstsq(const Term& matrix, const Term& rhs,
                                     const LstsqOptions& options) {
  return answer_now(matrix, rhs, least_squares_request(options));
}

// The factors stay in the cache, under the values of the operator's parts. Those are computed here,
// so that they are the same values in every later solve.
untyped::Factored untyped::factorize(const Term& matrix, const SolveOptions& options) {
  const Term zero = zeros(Rank::vector, matrix.element(), matrix.rows(), 1);
  const Request request{Task::factorize, options};
  const Context context = context_of(solvers::make_solve(matrix, zero, request));
  const Term written = solvers::with_parts_assigned(matrix, context);
  static_cast<void>(solvers::assigned_in(context, solvers::make_solve(written, zero, request)));
  return {written, options};
}

Term untyped::solve(const Factored& factored, const Term& rhs) {
  return solvers::make_solve(factored.matrix, rhs, {Task::solve_with_factors, factored.options});
}

SolveResult<Term> untyped::try_solve(const Factored& factored, const Term& rhs) {
  return answer_now(factored.matrix, rhs, {Task::solve_with_factors, factored.options});
}

Term run_solve(Engine& engine, const Operation& solve, const Terms& operands) {
  const Request request = solvers::request_of(solve, operands);
  const Answer result = answer(engine, operands[0], operands[1], request);
  if (!result.report.converged)
    solvers::throw_failure(problem_text(operands[0], request.task), result);
  return result.x;
}

SolveOutline outline_solve(const Operation& solve, const Terms& operands, const Target& target) {
  const Term& written = operands[0];
  const Term& rhs = operands[1];
  if (solve.shape.rows == 0 || solve.shape.cols == 0) return {{"nothing to solve"}, {}};
  const Request request = solvers::choices_of(solve);
  const bool is_square = request.task != Task::least_squares;
  const auto ladder = (is_square ? solvers::ladder_for : solvers::least_squares_ladder)(
      shape_of(written), facts_of(written), request, target);
  SolveOutline outline;
  for (const solvers::Rung& rung : ladder) {
    outline.ladder.push_back(fmt::format("{}: {}", solvers::word_for(rung.method), rung.reason));
  }

  const Term matrix = solvers::with_parts_in_double(written);
  if (!is_square || !solvers::is_iterative(ladder.front().method)) {
    if (!operands_of(matrix).empty()) outline.first_attempt = {matrix};
    return outline;
  }
  const Term b =
      solvers::in_double(rhs.rank() == Rank::vector ? rhs : untyped::col(rhs, untyped::integer(0)));
  const Term x = solvers::outline_iteration(
      matrix, b, {ladder.front().method, request.options.preconditioner != Preconditioner::none});
  const Term residual =
      solvers::entrywise(Function::subtract, b, solvers::apply_by_parts(matrix, x));
  outline.first_attempt = {x, solvers::length(residual)};
  return outline;
}

}  // namespace lazysparse::detail
