#include "runtime/solvers/controller.hpp"

#include <algorithm>
#include <lazysparse/errors.hpp>

#include "runtime/solvers/climber.hpp"
#include "runtime/solvers/column_blocks.hpp"
#include "runtime/solvers/direct/factoring_cost.hpp"
#include "runtime/solvers/multigrid/hierarchy.hpp"

namespace lazysparse::detail::solvers {
namespace {

class Controller {
 public:
  Controller(Engine& engine, const Term& matrix, const Request& request, std::int64_t columns)
      : system_(engine, matrix, request.options.assume),
        options_(request.options),
        climber_(system_, request, columns, record_) {
    system_.columns = columns;
    if (options_.null_space.term) null_space_ = NullSpace(system_, *options_.null_space.term);
  }

  Term solve(const Term& rhs) {
    if (rhs.rank() == Rank::vector) return solve_column(rhs, 0);
    Terms parts;
    for (std::int64_t first = 0; first < rhs.cols(); first += parts.back().cols()) {
      parts.push_back(with_room([&] { return solve_from(rhs, first); }));
    }
    return with_room([&] { return computed(untyped::hstack(parts)); });
  }

  Term factorize() {
    const Ending ending = climber_.factorize();
    record_.add_column(ending, is_success(ending) ? 0 : 1);
    return zero();
  }

  [[nodiscard]] const Record& record() const { return record_; }

  bool forget_history() { return !is_cancelled_ && climber_.forget_history(); }

  /// Empty unless the answer failed for lack of memory.
  [[nodiscard]] std::string memory_figures(const Answer& answer) const {
    if (answer.ending != Ending::too_large && answer.ending != Ending::no_room) return {};
    const SolveAttempt& last = answer.report.attempts.back();
    return expected_figures(last) + climber_.shortage_of(last);
  }

 private:
  [[nodiscard]] std::string expected_figures(const SolveAttempt& attempt) const {
    if (attempt.method == Method::qr) return {};  // it gives its own, as the shortage
    const Summary& matrix = system_.facts.summary;
    if (attempt.preconditioner == Preconditioner::amg) {
      return room_figures(system_.engine, "Multigrid takes",
                          multigrid_bytes(shape_of(system_.matrix), matrix));
    }
    const double entries =
        is_iterative(attempt.method) ? matrix.entries : known_cost(system_, attempt.method).entries;
    return copies_figures(system_.engine, entries, system_.matrix.element());
  }

  [[nodiscard]] Term zero() const {
    return computed(zero_vector(system_.written.element(), system_.size));
  }

  /// The solutions pile up beside the factors, which may then have to go.
  Term with_room(const std::function<Term()>& work) {
    try {
      return work();
    } catch (const OutOfMemory&) {
      if (!climber_.give_up_factors()) throw;
    }
    return work();
  }

  /// One column, or as many as the factors take at once.
  Term solve_from(const Term& rhs, std::int64_t first) {
    const std::int64_t width = std::min(block_width(system_), rhs.cols() - first);
    return climber_.settled_factors() != nullptr && null_space_.is_empty() && width > 1
               ? solve_columns(rhs, first, width)
               : solve_column(computed(column_of(rhs, first)), first);
  }

  Term solve_column(const Term& rhs, std::int64_t column) {
    if (is_cancelled_) {
      record_.add_column(Ending::cancelled, 1);
      return zero();
    }
    const Goal goal(system_, rhs, options_, null_space_);
    if (goal.norms.plain == 0) return zero();
    const Outcome outcome = climber_.solve(goal, column, guess_for(goal, column));
    is_cancelled_ = outcome.ending == Ending::cancelled;
    record_.add_column(outcome.ending, outcome.best ? outcome.best->relative.plain : 1);
    return outcome.best ? outcome.best->x : zero();
  }

  Term solve_columns(const Term& rhs, std::int64_t first, std::int64_t width) {
    const Term B = untyped::slice(rhs, {0, rhs.rows()}, {first, first + width});
    const SolvedBlock block =
        solve_block(system_, *climber_.settled_factors(), B, tolerance_of(options_, B.element()));
    Terms columns;
    for (std::int64_t j = 0; j < width; ++j) {
      const std::optional<double> residual = block.residuals[j];
      if (residual) record_.add_column(Ending::solved, *residual);
      columns.push_back(residual ? column_of(block.x, j)
                                 : solve_column(computed(column_of(B, j)), first + j));
    }
    const bool is_whole = std::ranges::all_of(
        block.residuals, [](const auto& residual) { return residual.has_value(); });
    return is_whole ? block.x : computed(untyped::hstack(columns));
  }

  [[nodiscard]] std::optional<Candidate> guess_for(const Goal& goal, std::int64_t column) const {
    if (!options_.initial_guess.term) return std::nullopt;
    Candidate guess =
        check(system_, goal, in_double(column_of(*options_.initial_guess.term, column)));
    require_finite(guess.relative.plain, "solve", "initial guess");
    return guess;
  }

  System system_;
  const SolveOptions& options_;
  Record record_;
  Climber climber_;
  NullSpace null_space_;
  bool is_cancelled_ = false;
};

}  // namespace

Answer solve_square(Engine& engine, const Term& matrix, const Term& rhs, const Request& request) {
  Controller controller(engine, matrix, request, rhs.cols());
  const Term x = request.task == Task::factorize ? controller.factorize() : controller.solve(rhs);
  Answer answer = controller.record().answer(x);
  if (!is_success(answer.ending) && controller.forget_history()) {
    return solve_square(engine, matrix, rhs, request);
  }
  answer.figures = controller.memory_figures(answer);
  return answer;
}

}  // namespace lazysparse::detail::solvers
