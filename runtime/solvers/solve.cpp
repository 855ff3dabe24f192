// The entry points of the solvers: for users and for the executor.
#include <fmt/format.h>

#include <lazysparse/operator.hpp>
#include <new>
#include <utility>

#include "runtime/execution/profiler.hpp"
#include "runtime/language/trace.hpp"
#include "runtime/solvers/controller.hpp"
#include "runtime/solvers/least_squares/controller.hpp"
#include "runtime/solvers/matrix_free.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/outline/latest.hpp"
#include "runtime/solvers/solve_step.hpp"
#include "runtime/solvers/system.hpp"
#include "runtime/solvers/written_operator.hpp"
#include "runtime/views/snapshot.hpp"

namespace lazysparse::detail {
namespace {

class RunningSolve {
 public:
  explicit RunningSolve(Engine& engine) : count_(++engine.running_solves) {}
  RunningSolve(const RunningSolve&) = delete;
  RunningSolve& operator=(const RunningSolve&) = delete;
  ~RunningSolve() { --count_; }

 private:
  int& count_;
};

using solvers::Answer;
using solvers::Request;
using solvers::Task;

std::string problem_text(const Term& matrix, Task task) {
  return fmt::format("{} with a {}x{} {}", function_name(task), matrix.rows(), matrix.cols(),
                     is_operator(matrix) ? "operator" : "matrix");
}

Answer answer(Engine& engine, const Term& matrix, const Term& rhs, const Request& request) {
  // What the solvers make from numbers alone must land in this context too.
  const ContextScope scope(Access::context(engine.shared_from_this()));
  if (matrix.rows() == 0 || matrix.cols() == 0 || rhs.cols() == 0) {
    solvers::Record record;
    record.add_column(
        solvers::Ending::solved,
        solvers::read_scalars({solvers::length(solvers::in_double(rhs))})[0] > 0 ? 1 : 0);
    return record.answer(
        solvers::computed(untyped::zeros(rhs.rank(), rhs.element(), matrix.cols(), rhs.cols())));
  }
  if (request.matrix_free) solvers::require_linear(engine, matrix, function_name(request.task));
  try {
    return request.task == Task::least_squares
               ? solvers::solve_least_squares(engine, matrix, rhs, request)
               : solvers::solve_square(engine, matrix, rhs, request);
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(
        fmt::format("{}: the host's memory ran out. Factors take far more than iterations.",
                    problem_text(matrix, request.task)));
  }
}

/// A stated property may have led to a wrong conclusion, so a failure is confirmed without it.
Answer confirmed_answer(Engine& engine, const Term& matrix, const Term& rhs, Request request) {
  Answer first = answer(engine, matrix, rhs, request);
  if (solvers::is_success(first.ending) || first.ending == solvers::Ending::cancelled ||
      request.options.assume == Property::none) {
    return first;
  }
  request.options.assume = Property::none;
  Answer second = answer(engine, matrix, rhs, request);
  auto& attempts = second.report.attempts;
  attempts.insert(attempts.begin(), first.report.attempts.begin(), first.report.attempts.end());
  second.report.iterations += first.report.iterations;
  return second;
}

/// Passes the report from run_solve to the try_solve that is waiting for it, further up this
/// thread's stack. Going through a plan gives both kinds of solve the same operator and caches.
thread_local SolveReport latest_report;

SolveResult<Term> answer_now(const Term& matrix, const Term& rhs, Request request) {
  request.reports_failure = true;
  const Term x = with_result(solvers::make_solve(matrix, rhs, request));
  return {x, std::exchange(latest_report, {})};
}

Request least_squares_request(const LstsqOptions& options) {
  return {Task::least_squares,
          {.method = options.method,
           .max_iterations = options.max_iterations,
           .initial_guess = options.initial_guess,
           .approximate_inverse = options.approximate_inverse,
           .progress = options.progress},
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
  const Term solve = solvers::make_solve(matrix, zero, request);
  if (Trace::depth() > 0) return {matrix, options};
  const Context context = context_of(solve);
  const ContextScope scope(context);
  const Term written = solvers::with_parts_stored(matrix, context);
  evaluate({solvers::make_solve(written, zero, request)});
  Factored factored{written, options};
  for (std::optional<Term>* term :
       {&factored.options.initial_guess.term, &factored.options.null_space.term,
        &factored.options.approximate_inverse.term}) {
    if (*term) *term = with_views_copied(**term);
  }
  return factored;
}

Term untyped::solve(const Factored& factored, const Term& rhs) {
  return solvers::make_solve(factored.matrix, rhs, {Task::solve_with_factors, factored.options});
}

SolveResult<Term> untyped::try_solve(const Factored& factored, const Term& rhs) {
  return answer_now(factored.matrix, rhs, {Task::solve_with_factors, factored.options});
}

Term untyped::inverse_operator(const Factored& factored) {
  SolveOptions options = factored.options;
  options.check = false;
  const auto inverse_of = [](const Factored& factors) {
    return [factors](const Term& b) { return solve(factors, b); };
  };
  SolveOptions for_adjoint = options;
  for_adjoint.null_space = {};
  const Term& matrix = factored.matrix;
  return linear_operator(matrix.element(), matrix.cols(), matrix.rows(),
                         inverse_of({matrix, options}), inverse_of({adjoint(matrix), for_adjoint}));
}

Term run_solve(Engine& engine, const Operation& solve, const Terms& operands) {
  const RunningSolve running(engine);
  Request request = solvers::request_of(solve, operands);
  Profiler* profiler = Profiler::of(engine);
  SolveRecord* record = profiler == nullptr ? nullptr : profiler->running_solve();
  if (record != nullptr) request.options.progress = record->listen(request.options.progress);
  Answer result = confirmed_answer(engine, operands[0], operands[1], request);
  if (record != nullptr) record->report = result.report;
  if (solvers::is_success(result.ending))
    solvers::note_latest(engine, operands[0], request, result.report);
  if (result.report.limited_by_rounding) ++engine.counts.solves_limited_by_rounding;
  if (request.reports_failure) {
    latest_report = std::move(result.report);
  } else if (!solvers::is_success(result.ending)) {
    solvers::throw_failure(problem_text(operands[0], request.task), result);
  }
  return result.x;
}

}  // namespace lazysparse::detail
