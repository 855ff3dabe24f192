#include "runtime/solvers/request.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/solvers/names.hpp"
#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr double not_given = -1;

void check_shapes(const Term& matrix, const Term& rhs, Task task) {
  const std::string_view name = function_name(task);
  if (matrix.rows() != matrix.cols()) {
    throw ShapeError(
        fmt::format("{}: the matrix is {}x{}, but must be square. For a least-squares solution use "
                    "lstsq(A, b).",
                    name, matrix.rows(), matrix.cols()));
  }
  if (rhs.rows() == matrix.rows()) return;
  const bool is_vector = rhs.rank() == Rank::vector;
  throw ShapeError(fmt::format(
      "{0}: the matrix is {1}x{2}, so the right-hand side needs {1} {3}, but it has {4}.{5}", name,
      matrix.rows(), matrix.cols(), is_vector ? "entries" : "rows", rhs.rows(),
      !is_vector && rhs.cols() == matrix.rows() ? " Did you mean transpose(B)?" : ""));
}

void check_options(const SolveOptions& options, Task task) {
  const std::string_view name = function_name(task);
  if (options.tolerance && !(*options.tolerance > 0 && std::isfinite(*options.tolerance))) {
    throw InputError(fmt::format(
        "{}: the tolerance is {}, but must be positive and finite. Leave it out for the default.",
        name, *options.tolerance));
  }
  if (options.max_iterations && *options.max_iterations < 0) {
    throw InputError(fmt::format(
        "{}: max_iterations is {}, but cannot be negative. Leave it out for the default.", name,
        *options.max_iterations));
  }
  const bool iterates = is_iterative(options.method);
  if (task != Task::solve && iterates) {
    throw InputError(fmt::format("{}: {} makes no factors. Choose cholesky or lu.", name,
                                 word_for(options.method)));
  }
  if (options.preconditioner == Preconditioner::jacobi && !iterates &&
      options.method != Method::automatic) {
    throw InputError(fmt::format("{}: {} is a direct method and takes no preconditioner.", name,
                                 word_for(options.method)));
  }
}

std::optional<double> read_option(const Term& operand) {
  const double number = read_doubles(operand).front();
  return number == not_given ? std::nullopt : std::optional(number);
}

}  // namespace

Term make_solve(const Term& matrix, const Term& rhs, const Request& request) {
  const SolveOptions& options = request.options;
  check_shapes(matrix, rhs, request.task);
  check_options(options, request.task);
  constexpr std::int64_t endless = std::int64_t{1} << 52;  // a double holds it exactly
  const double most_iterations =
      options.max_iterations ? static_cast<double>(std::min(*options.max_iterations, endless))
                             : not_given;
  const Operation solve{
      Op::solve,
      {rhs.rank(), rhs.element(), matrix.cols(), rhs.cols()},
      {static_cast<std::int64_t>(request.task), static_cast<std::int64_t>(options.method),
       static_cast<std::int64_t>(options.preconditioner)}};
  return make_term(
      solve, {matrix, rhs, Item(options.tolerance.value_or(not_given)), Item(most_iterations)});
}

Request choices_of(const Operation& solve) {
  return {static_cast<Task>(solve.attributes[0]),
          {.method = static_cast<Method>(solve.attributes[1]),
           .preconditioner = static_cast<Preconditioner>(solve.attributes[2])}};
}

Request request_of(const Operation& solve, const Terms& operands) {
  Request request = choices_of(solve);
  request.options.tolerance = read_option(operands[2]);
  if (const auto most = read_option(operands[3])) {
    request.options.max_iterations = static_cast<std::int64_t>(*most);
  }
  return request;
}

}  // namespace lazysparse::detail::solvers
