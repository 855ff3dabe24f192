#include "runtime/solvers/outline/phases.hpp"

#include <fmt/format.h>

#include "compiler/print/describe.hpp"
#include "compiler/solver_names.hpp"
#include "runtime/solvers/least_squares/routes.hpp"
#include "runtime/solvers/outline/library_calls.hpp"

namespace lazysparse::detail::solvers {
namespace {

Quantity about(double count) { return {static_cast<std::int64_t>(std::min(count, 9e18)), true}; }

class PhaseWriter {
 public:
  explicit PhaseWriter(const PhasesOf& attempt)
      : attempt_(attempt),
        on_gpu_(attempt.target.is_gpu()),
        value_bytes_(as_double(size_of(double_element(attempt.shape.element)))),
        rows_(as_double(attempt.shape.rows)),
        cols_(as_double(attempt.shape.cols)),
        matrix_bytes_(attempt.shape.rank == Rank::dense
                          ? rows_ * cols_ * value_bytes_
                          : attempt.matrix.entries * (value_bytes_ + 4)) {}

  Phases write() {
    const Rung& rung = attempt_.rung;
    if (is_iterative(rung.method)) {
      add_preconditioner(rung.preconditioner);
      add_iteration(rung);
    } else if (rung.method == Method::tridiagonal) {
      add_factors(calls_for_tridiagonal(attempt_.target, attempt_.shape.rows, attempt_.columns),
                  3 * rows_, value_bytes_);
    } else if (rung.method == Method::qr) {
      add_qr();
    } else {
      add_elimination();
    }
    if (attempt_.task == Task::factorize) return std::move(phases_);
    const bool fits = attempt_.task == Task::least_squares;
    add(Stage::apply, "check", {"fused kernel"}, "residual = norm(rhs - matrix * solution)",
        fits ? "measures the residual against the matrix as written"
             : "checks against the matrix as written, and refines the solution if need be",
        matrix_bytes_ + (rows_ + cols_) * value_bytes_);
    return std::move(phases_);
  }

 private:
  [[nodiscard]] bool is_set_up() const { return attempt_.latest && attempt_.latest->is_set_up; }

  void add(Stage stage, std::string kind, Call call, std::string work, std::string purpose,
           double bytes) {
    if (call.routine.empty()) return;
    StepDescription& step = phases_.steps.emplace_back();
    step.stage = name_of(stage);
    step.kind = std::move(kind);
    step.routine = std::move(call.routine);
    step.calls = std::move(call.calls);
    if (on_gpu_) step.host_waits_for = std::move(call.host_waits_for);
    step.work = {std::move(work)};
    step.purpose = std::move(purpose);
    step.cached = stage == Stage::symbolic ? attempt_.latest.has_value()
                                           : stage == Stage::numeric && is_set_up();
    step.launches = about(1);
    step.bytes_moved = about(bytes);
  }

  void add_factors(const LibraryCalls& calls, double entries, double entry_bytes,
                   double scratch_bytes = 0) {
    const double bytes = entries * entry_bytes;
    const std::string count = fmt::format("~{} entries", about(entries).value);
    add(Stage::symbolic, "analyse", calls.analysis, "order = analyse(matrix.pattern)",
        "orders the unknowns so that the factors stay sparse, and finds their pattern",
        4 * (attempt_.matrix.entries + entries));
    add(Stage::numeric, "factor", calls.factoring,
        fmt::format("factors = {}(matrix): {}", word_for(attempt_.rung.method), count),
        "computes the factors, and probes them for singularity", matrix_bytes_ + bytes);
    phases_.steps.back().workspace_bytes = scratch_bytes > 0 ? about(scratch_bytes) : Quantity{};
    if (!is_set_up()) phases_.lasting_bytes = bytes + scratch_bytes;
    if (attempt_.task == Task::factorize) return;
    add(Stage::apply, "substitute", calls.substitution, "solution = solve(factors, rhs)",
        "solves with the factors", bytes + (rows_ + cols_) * value_bytes_);
  }

  void add_elimination() {
    const Elimination kind = elimination_of(attempt_.rung.method);
    Workload workload{kind, attempt_.shape, attempt_.matrix, attempt_.target, attempt_.columns};
    const bool is_regularised_lu = attempt_.rung.regularised && kind == Elimination::lu;
    if (attempt_.task == Task::least_squares || is_regularised_lu) {
      workload = augmented_workload(attempt_.shape, attempt_.matrix.entries, attempt_.target);
    }
    const FactoringCost cost =
        attempt_.latest && attempt_.latest->cost && !is_regularised_lu
            ? *attempt_.latest->cost
            : workload.expected_cost_on(is_regularised_lu ? workload.last_route()
                                                          : workload.first_route());
    add_factors(calls_for(cost.route, workload.suited_to(cost.route).kind, on_gpu_), cost.entries,
                value_bytes_ + (cost.route == Route::dense ? 0 : 4), cost.scratch_bytes);
  }

  void add_qr() {
    const RouteCosts costs(attempt_.shape, attempt_.matrix, false, attempt_.target);
    const bool is_sparse = attempt_.task == Task::least_squares
                               ? attempt_.rung.reason == sparse_qr_reason(on_gpu_)
                               : costs.prefers_sparse_qr();
    if (!is_sparse) return add_factors(calls_for_dense_qr(on_gpu_), rows_ * cols_, value_bytes_);
    add_factors(calls_for_sparse_qr(on_gpu_),
                attempt_.matrix.entries + costs.expected_qr_ordering().entries, value_bytes_ + 8);
  }

  void add_preconditioner(Preconditioner choice) {
    if (choice == Preconditioner::amg) {
      add(Stage::symbolic, "aggregate",
          {"aggregation kernel, and sparse products", {}, "the entry counts of each level"},
          "aggregates = group(matrix)",
          "groups strongly coupled unknowns, level by level, and finds the patterns of the levels",
          8 * matrix_bytes_);
      add(Stage::numeric, "coarsen", {"product kernel"},
          "next level = adjoint(P) * level * P, down to one that is inverted",
          "smooths the transfer P from each level to the one above, and forms its matrix",
          8 * matrix_bytes_);
      preconditioner_bytes_ = 2 * matrix_bytes_;
    } else if (choice == Preconditioner::ilu || choice == Preconditioner::ic) {
      add(Stage::symbolic, "level", {"level-sorting kernels", {}, "the levels"},
          "levels = analyse(matrix.pattern)", "finds which rows can be eliminated together",
          matrix_bytes_);
      add(Stage::numeric, "factor", {"incomplete factorisation kernel", {}, "the least pivot"},
          fmt::format("factors = {}(matrix)", word_for(choice)),
          "eliminates within the pattern of the matrix", 2 * matrix_bytes_);
      preconditioner_bytes_ = matrix_bytes_;
    }
    if (!is_set_up()) phases_.lasting_bytes = preconditioner_bytes_;
  }

  void add_iteration(const Rung& rung) {
    const double products = rung.method == Method::bicgstab || rung.method == Method::lsmr ? 2 : 1;
    constexpr double vectors = 10;
    phases_.lasting_bytes += vectors * std::max(rows_, cols_) * value_bytes_;
    add(Stage::apply, "iterate", {on_gpu_ ? "loop of fused kernels, on the device" : "loop"},
        fmt::format("solution = {}(matrix, rhs)", word_for(rung.method)),
        "iterates; the bytes are those of one iteration, and a profile shows its kernels",
        products * (matrix_bytes_ + 2 * preconditioner_bytes_) + vectors * rows_ * value_bytes_);
  }

  const PhasesOf& attempt_;
  bool on_gpu_;
  double value_bytes_;
  double rows_;
  double cols_;
  double matrix_bytes_;
  double preconditioner_bytes_ = 0;
  Phases phases_;
};

}  // namespace

Phases phases_of(const PhasesOf& attempt) { return PhaseWriter(attempt).write(); }

}  // namespace lazysparse::detail::solvers
