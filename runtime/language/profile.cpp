// Runs an expression under a profiler, and puts the records into the description of its plan.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/print/printable.hpp"
#include "compiler/print/quantities.hpp"
#include "compiler/solver_names.hpp"
#include "runtime/execution/profiler.hpp"
#include "runtime/language/explainer.hpp"
#include "runtime/language/flatten.hpp"
#include "runtime/language/traced_function.hpp"
#include "runtime/solvers/request.hpp"

namespace lazysparse::detail {
namespace {

/// A method may come twice in a report, so each change of method moves on to its next attempt.
std::vector<AttemptDescription> describe_attempts(const SolveRecord& solve) {
  const std::vector<SolveAttempt>& attempts = solve.report.attempts;
  std::vector<AttemptDescription> described;
  described.reserve(attempts.size());
  for (const SolveAttempt& attempt : attempts) {
    described.push_back({solvers::words_for(attempt.method, attempt.preconditioner), attempt.reason,
                         attempt.outcome, attempt.iterations});
  }
  std::size_t current = 0;
  std::int64_t column = 0;
  for (const SolveProgress& point : solve.history) {
    if (std::exchange(column, point.column) != point.column) current = 0;
    for (std::size_t ahead = 0; ahead < attempts.size(); ++ahead) {
      const std::size_t k = (current + ahead) % attempts.size();
      if (attempts[k].method != point.method || attempts[k].preconditioner != point.preconditioner)
        continue;
      current = k;
      if (solvers::is_iterative(point.method)) {
        described[k].history.push_back({point.column, point.iterations, point.residual});
      }
      break;
    }
  }
  return described;
}

class ProfileDescriber {
 public:
  explicit ProfileDescriber(Explainer& explainer) : explainer_(explainer) {}

  Description describe_record(const PlanRecord& record, BoundGraph bound,
                              const std::string& inside) {
    const Program& program = record.plan->program;
    has_skipped_graph |= program.regions.front().replayed;
    return explainer_.recount(std::move(bound), program, inside,
                              [&](const StepInPlan& at, StepDescription& line) {
                                const StepRecord& step = record.steps[at.region][at.index];
                                const bool is_solve = std::holds_alternative<Solve>(at.step.action);
                                if (is_solve) explainer_.add_ladder(at, line, program.target);
                                add_measurement(line, step, at, program);
                                return is_solve ? describe_solve(line, step, at) : Description{};
                              });
  }

  bool has_skipped_graph = false;

 private:
  static void add_measurement(StepDescription& line, const StepRecord& step, const StepInPlan& at,
                              const Program& program) {
    if (step.measured.runs + step.recalls == 0) return;
    line.cached = step.measured.runs == 0;
    Measurement& measured = line.measured.emplace(step.measured);
    for (const auto& [id, size] : step.sizes) {
      measured.sizes.push_back(
          program.slots[id].kind == SlotKind::pattern
              ? fmt::format("{} has {}", at.name(id), counted(size, "entry", "entries"))
              : fmt::format("{} takes {}", at.name(id), bytes_text(as_double(size))));
    }
    if (step.borrowed_bytes > 0) {
      measured.sizes.push_back("its buffers took " + bytes_text(as_double(step.borrowed_bytes)));
    }
    if (!line.cached && step.recalls > 0) {
      line.notes.push_back("the cache stood in for it " + counted(step.recalls, "time"));
    }
    const auto* loop = std::get_if<Loop>(&at.step.action);
    if (loop == nullptr || !loop->form.resident || !program.target.is_gpu()) return;
    for (StepDescription& inner : line.steps) {
      // A loop that fails leaves no count.
      if (inner.measured)
        inner.measured->sampled =
            !measured.iterations || inner.measured->runs < *measured.iterations;
    }
  }

  Description describe_solve(StepDescription& line, const StepRecord& step, const StepInPlan& at) {
    Description inner;
    double seconds_in_plans = 0;
    for (const PlanRecord& record : step.plans) {
      BoundGraph bound = record.bound;
      for (std::size_t k = 0; k < record.input_ids.size(); ++k) {
        const auto operand = step.operands.find(record.input_ids[k]);
        if (operand != step.operands.end()) bound.graph.inputs[k].name = at.name(operand->second);
      }
      StepDescription group;
      group.number = fmt::format("{}.{}", line.number, inner.steps.size() + 1);
      Description plan = describe_record(record, std::move(bound), group.number);
      group.stage = "apply";
      group.kind = "plan";
      group.routine = fmt::format("plan {}", record.plan->number);
      group.measured = record.measured;
      group.steps = std::move(plan.steps);
      seconds_in_plans += record.measured.seconds;
      inner.steps.push_back(std::move(group));

      // They run one after the other.
      const Quantity workspace = std::ranges::max(
          inner.totals.workspace_bytes, plan.totals.workspace_bytes, {}, &Quantity::value);
      absorb(inner, plan);
      inner.totals.workspace_bytes = workspace;
      inner.totals.peak_bytes.value =
          std::max(inner.totals.peak_bytes.value, plan.totals.peak_bytes.value);
    }
    if (!line.measured || !step.solve) return inner;
    line.attempts = describe_attempts(*step.solve);
    line.measured->iterations = step.solve->report.iterations;
    line.measured->sizes.push_back(
        fmt::format("the true residual is {:.1e}", step.solve->report.residual));
    line.notes.push_back(
        fmt::format("{} went on work outside its plans: factors, planning, compiling and choosing",
                    seconds_text(std::max(step.measured.seconds - seconds_in_plans, 0.0))));
    if (step.measured.runs > 1)
      line.notes.emplace_back("iterations and attempts are those of its last run");
    return inner;
  }

  Explainer& explainer_;
};

/// `iterations` are those of the loop around the steps, of which only some may have been timed.
void add_measured_work(Totals& totals, const std::vector<StepDescription>& steps,
                       const std::optional<std::int64_t>& iterations) {
  for (const StepDescription& step : steps) {
    if (!step.measured || step.measured->runs == 0) continue;
    const Measurement& measured = *step.measured;
    add_measured_work(totals, step.steps, measured.iterations);
    if (!step.steps.empty()) continue;
    const std::int64_t runs = measured.sampled ? iterations.value_or(measured.runs) : measured.runs;
    totals.launches += {step.launches.value * runs, step.launches.estimated};
    totals.bytes_moved += {measured.bytes / measured.runs * runs, measured.sampled};
  }
}

std::string on_one_line(std::string message) {
  std::ranges::replace(message, '\n', ' ');
  return printable(message);
}

}  // namespace

Explanation untyped::profile(const Terms& terms, const ExplainOptions& options) {
  const std::shared_ptr<Engine> engine = flatten(terms).engine();
  if (options.target && *options.target != engine->target.device) {
    throw InputError(fmt::format(
        "profile: the expression lives on {}, and can run only there. Leave the target out, copy "
        "the operands with to(context), or use explain, which plans for any device.",
        engine->backend.queue->location()));
  }
  if (options.repeated) {
    throw InputError(
        "profile: it shows the run that it makes, and so cannot take `repeated`. Run the "
        "expression twice first, or use explain.");
  }

  Profiler profiler(*engine);
  std::optional<std::string> failure;
  try {
    evaluate(terms);
  } catch (const SolveError& error) {
    failure = on_one_line(error.what());
  }
  RunDescription run = profiler.finish();
  run.failure = std::move(failure);

  Explainer explainer(engine, options);
  ProfileDescriber describer(explainer);
  Description description;
  if (profiler.plans.empty()) {
    description = explainer.foresee(flatten(terms), engine->target);
    description.notes.emplace_back("Nothing had to run: an expression keeps its result.");
  } else {
    description = describer.describe_record(profiler.plans.back(), profiler.plans.back().bound, {});
    description.totals.launches = description.totals.bytes_moved = {};
    add_measured_work(description.totals, description.steps, {});
  }
  if (profiler.plans.size() > 1) {
    description.notes.emplace_back("A first plan ran out of memory. This is the leaner one.");
  }
  if (describer.has_skipped_graph) {
    description.notes.emplace_back(
        "To be timed, steps that would be replayed as a CUDA graph ran one by one.");
  }
  description.run = std::move(run);
  return Explanation(std::make_shared<const Description>(explainer.finish(std::move(description))));
}

Explanation untyped::profile(TracedFunction& function, const Terms& arguments) {
  return profile(function.apply(arguments), {});
}

}  // namespace lazysparse::detail
