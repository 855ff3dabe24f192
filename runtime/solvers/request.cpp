#include "runtime/solvers/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <limits>

#include "compiler/solve_encoding.hpp"
#include "compiler/solver_names.hpp"
#include "runtime/backend/quiet_arithmetic.hpp"
#include "runtime/language/linear_operator.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// Stands in for a number whose flag is not set.
constexpr double not_given = -1;

constexpr double largest_block = 1024;
constexpr double longest_restart = 1000;

void check_shapes(const Term& matrix, const Term& rhs, Task task) {
  const std::string_view name = function_name(task);
  if (task != Task::least_squares && matrix.rows() != matrix.cols()) {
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

/// It has the rows and the elements of the solution, and any number of columns unless `cols`.
void check_operand(Task task, const std::optional<Term>& operand, std::string_view what,
                   const Shape& solution, std::optional<std::int64_t> cols) {
  if (!operand) return;
  const std::string_view name = function_name(task);
  if (operand->element() != solution.element) {
    throw InputError(
        fmt::format("{}: the {} holds {}, but the system holds {}. Convert it with cast<T>(...).",
                    name, what, name_of(operand->element()), name_of(solution.element)));
  }
  const std::int64_t wanted = cols.value_or(operand->cols());
  if (operand->rows() == solution.rows && operand->cols() == wanted) return;
  throw ShapeError(fmt::format("{}: the {} is {}x{}, but must be {}x{} to match the solution.",
                               name, what, operand->rows(), operand->cols(), solution.rows,
                               wanted));
}

void check_numbers(const Request& request) {
  const auto require = [&](std::string_view option, std::optional<double> value, double above,
                           double below, std::string_view range) {
    if (!value || (*value > above && *value < below)) return;
    throw InputError(fmt::format("{}: {} is {}, but must be {}. Leave it out for the default.",
                                 function_name(request.task), option, *value, range));
  };
  const double infinity = std::numeric_limits<double>::infinity();
  const double under_zero = -std::numeric_limits<double>::denorm_min();
  require("the tolerance", request.options.tolerance, 0, infinity, "positive and finite");
  require("max_iterations", request.options.max_iterations, under_zero, infinity, "0 or more");
  require("block_size", request.options.block_size, 0, largest_block + 1, "from 1 to 1024");
  require("restart", request.options.restart, 0, longest_restart + 1, "from 1 to 1000");
  require("the damping", request.damping, under_zero, infinity, "finite, and 0 or more");
  require("the rank tolerance", request.rank_tolerance, under_zero, 1, "0 or more, and below 1");
}

void check_blocks(const Term& matrix, const SolveOptions& options) {
  if (options.preconditioner != Preconditioner::block_jacobi ||
      matrix.rows() % options.block_size == 0)
    return;
  throw ShapeError(
      fmt::format("solve: the matrix has {} rows, which is no multiple of the block_size {}.",
                  matrix.rows(), options.block_size));
}

bool serves(Method method, Task task) {
  if (method == Method::automatic || method == Method::lu || method == Method::qr) return true;
  if (method == Method::lsmr) return task == Task::least_squares;
  return task == Task::solve || (task != Task::least_squares && !is_iterative(method));
}

bool needs_direct_method(const Request& request) {
  const Method method = request.options.method;
  return request.task == Task::factorize || request.rank_tolerance ||
         (method != Method::automatic && !is_iterative(method));
}

std::string missing_adjoint(std::string_view what) {
  return fmt::format(
      "the {} needs its adjoint. Make it with linear_operator(rows, cols, apply, apply_adjoint), "
      "or give kernel_operator its second function.",
      what);
}

void check_choices(const Request& request) {
  const std::string_view name = function_name(request.task);
  const Method method = request.options.method;
  if (!serves(method, request.task)) {
    std::vector<std::string_view> choices;
    for (const auto& [word, other] : method_words) {
      if (serves(other, request.task)) choices.push_back(word);
    }
    throw InputError(fmt::format("{0}: {1} is not a method of {0}. The choices are {2}.", name,
                                 word_for(method), fmt::join(choices, ", ")));
  }
  if (request.task == Task::factorize && request.options.initial_guess.term) {
    throw InputError("factorize: factors have no use for an initial guess. Leave it out.");
  }
  const Preconditioner preconditioner = request.options.preconditioner;
  const bool names_preconditioner =
      preconditioner != Preconditioner::automatic && preconditioner != Preconditioner::none;
  if (request.task == Task::factorize && names_preconditioner) {
    throw InputError("factorize: factors have no use for a preconditioner. Leave it out.");
  }
  if (method == Method::automatic) return;
  if (names_preconditioner && !is_iterative(method)) {
    throw InputError(fmt::format("{}: {} is a direct method, and takes no preconditioner.", name,
                                 word_for(method)));
  }
  if (request.rank_tolerance && method != Method::qr) {
    throw InputError(fmt::format("{}: {} cannot apply a rank tolerance. Leave the method out.",
                                 name, word_for(method)));
  }
}

void check_approximate_inverse(const Request& request) {
  const std::string_view name = function_name(request.task);
  const SolveOptions& options = request.options;
  const std::optional<Term>& inverse = options.approximate_inverse.term;
  const auto refuse = [&](std::string_view why) {
    throw InputError(fmt::format("{}: {}", name, why));
  };
  if (!inverse) {
    if (options.preconditioner != Preconditioner::user) return;
    return refuse(
        "the preconditioner is user, but there is no approximate_inverse. Give a matrix, an "
        "Operator or a Factorization as that option.");
  }
  if (options.preconditioner != Preconditioner::automatic &&
      options.preconditioner != Preconditioner::user) {
    refuse(
        fmt::format("the preconditioner is {}, but there is an approximate_inverse too. Leave "
                    "one of them out.",
                    word_for(options.preconditioner)));
  }
  if (needs_direct_method(request)) {
    refuse(
        "the options ask for a direct method, which has no use for an approximate_inverse. Leave "
        "one of them out.");
  }
  if (request.task == Task::least_squares && !has_adjoint(*inverse)) {
    refuse(missing_adjoint("approximate inverse"));
  }
}

void check_matrix_free(const Term& op, const Request& request) {
  const std::string_view name = function_name(request.task);
  if (needs_direct_method(request)) {
    throw InputError(fmt::format(
        "{}: an operator has no entries, which direct methods and a rank tolerance need. Use an "
        "iterative method, or give a matrix.",
        name));
  }
  const Preconditioner choice = request.options.preconditioner;
  if (choice == Preconditioner::block_jacobi || choice == Preconditioner::ilu ||
      choice == Preconditioner::ic || choice == Preconditioner::amg) {
    throw InputError(fmt::format(
        "{}: an operator has no entries, which {} needs. Give an approximate_inverse, or a matrix.",
        name, word_for(choice)));
  }
  if (request.task == Task::least_squares && !has_adjoint(op)) {
    throw InputError(fmt::format("{}: {}", name, missing_adjoint("operator")));
  }
}

/// A parameter that holds the callback's address. Plans and caches see only that number, and its
/// node, which lives while a plan runs on it, owns the callback.
Term progress_parameter(const ProgressCallback& callback) {
  const auto owned = std::make_shared<const ProgressCallback>(callback);
  const void* address = owned.get();
  HostScalar bytes{};
  std::memcpy(bytes.data(), static_cast<const void*>(&address), sizeof address);
  Term parameter = make_value(nullptr, scalar_shape(Element::i64), {.on_host = bytes});
  parameter.node()->referent = owned;
  return parameter;
}

/// It refers to the callback, so that the state of that lasts from one call to the next.
ProgressCallback progress_in(const Term& parameter) {
  const void* address = nullptr;
  untyped::read_values(parameter, static_cast<void*>(&address));
  const auto* callback = static_cast<const ProgressCallback*>(address);
  return [callback](const SolveProgress& now) { return (*callback)(now); };
}

}  // namespace

Term make_solve(const Term& matrix, const Term& rhs, const Request& request) {
  const QuietArithmetic quiet;
  const SolveOptions& options = request.options;
  check_shapes(matrix, rhs, request.task);
  check_numbers(request);
  check_choices(request);
  check_approximate_inverse(request);
  if (is_operator(matrix)) check_matrix_free(matrix, request);
  check_blocks(matrix, options);
  const std::optional<Term>& inverse = options.approximate_inverse.term;
  const Shape solution{rhs.rank(), rhs.element(), matrix.cols(), rhs.cols()};
  check_operand(request.task, options.initial_guess.term, "initial guess", solution, rhs.cols());
  check_operand(request.task, options.null_space.term, "null space", solution, std::nullopt);
  check_operand(request.task, inverse, "approximate inverse", solution, matrix.cols());
  constexpr std::int64_t endless = std::int64_t{1} << 52;  // a double holds it exactly
  const double most_iterations =
      options.max_iterations ? static_cast<double>(std::min(*options.max_iterations, endless))
                             : not_given;
  Operation solve{Op::solve, solution};
  solve.attributes[task_attribute] = static_cast<std::int64_t>(request.task);
  solve.attributes[method_attribute] =
      static_cast<std::int64_t>(options.method) + options.restart * count_unit;
  solve.attributes[preconditioner_attribute] =
      static_cast<std::int64_t>(inverse ? Preconditioner::user : options.preconditioner) +
      options.block_size * count_unit;
  solve.attributes[flags_attribute] =
      (request.damping > 0 ? has_damping : 0) | (request.rank_tolerance ? has_rank_tolerance : 0) |
      (options.initial_guess.term ? has_guess : 0) |
      (options.null_space.term ? has_null_space : 0) | (options.check ? 0 : unchecked) |
      (request.reports_failure ? reports_failure : 0) | (inverse ? has_approximate_inverse : 0) |
      (options.progress ? has_progress : 0) | (options.tolerance ? has_tolerance : 0) |
      (options.max_iterations ? has_iteration_limit : 0) |
      (is_operator(matrix) ? is_matrix_free : 0) | static_cast<int>(options.assume) * property_unit;
  Terms operands{with_own_formula(matrix), rhs, Item(options.tolerance.value_or(not_given)),
                 Item(most_iterations)};
  if (request.task == Task::least_squares) {
    operands.push_back(Item(request.damping));
    operands.push_back(Item(request.rank_tolerance.value_or(not_given)));
  }
  if (options.initial_guess.term) operands.push_back(*options.initial_guess.term);
  if (options.null_space.term) operands.push_back(*options.null_space.term);
  if (options.progress) operands.push_back(progress_parameter(options.progress));
  if (inverse) operands.push_back(with_own_formula(*inverse));
  return make_term(solve, operands);
}

Request choices_of(const Operation& solve) {
  const auto& attributes = solve.attributes;
  Request request{task_of(solve)};
  request.options.method = method_of(solve);
  request.options.restart = attributes[method_attribute] / count_unit;
  request.options.preconditioner = preconditioner_of(solve);
  request.options.block_size = attributes[preconditioner_attribute] / count_unit;
  request.options.check = !has(solve, unchecked);
  request.options.assume = static_cast<Property>(attributes[flags_attribute] / property_unit);
  request.reports_failure = has(solve, reports_failure);
  request.matrix_free = has(solve, is_matrix_free);
  if (has(solve, has_damping)) request.damping = 1;
  if (has(solve, has_rank_tolerance)) request.rank_tolerance = 0;
  return request;
}

Request outline_of(const Operation& solve, const Terms& operands) {
  Request request = choices_of(solve);
  SolveOptions& options = request.options;
  if (has(solve, has_guess)) options.initial_guess.term = operands[guess_operand(solve)];
  if (has(solve, has_null_space)) options.null_space.term = operands[null_space_operand(solve)];
  if (has(solve, has_approximate_inverse)) options.approximate_inverse.term = operands.back();
  return request;
}

Request request_of(const Operation& solve, const Terms& operands) {
  Request request = outline_of(solve, operands);
  const auto number = [&](Operand operand) { return read_doubles(operands[operand]).front(); };
  if (has(solve, has_tolerance)) request.options.tolerance = number(tolerance_operand);
  if (has(solve, has_iteration_limit)) {
    request.options.max_iterations = static_cast<std::int64_t>(number(iterations_operand));
  }
  if (has(solve, has_damping)) request.damping = number(damping_operand);
  if (has(solve, has_rank_tolerance)) request.rank_tolerance = number(rank_operand);
  if (has(solve, has_progress)) {
    const std::size_t from_end = has(solve, has_approximate_inverse) ? 2 : 1;
    request.options.progress = progress_in(operands[operands.size() - from_end]);
  }
  return request;
}

}  // namespace lazysparse::detail::solvers
