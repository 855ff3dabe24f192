#include "runtime/language/explainer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/passes/fuse.hpp"
#include "compiler/pipeline.hpp"
#include "compiler/print/describe_passes.hpp"
#include "compiler/print/printable.hpp"
#include "compiler/print/quantities.hpp"
#include "compiler/print/traffic.hpp"

#include "runtime/language/density_grid.hpp"
#include "runtime/language/flatten.hpp"
#include "runtime/language/instantiate.hpp"

namespace lazysparse::detail {
namespace {

/// With the fewest digits that tell it from its neighbours.
std::string number_text(std::complex<double> number, Element element) {
  const auto text = [&](double part) {
    return is_single(element) ? fmt::format("{}", static_cast<float>(part))
                              : fmt::format("{}", part);
  };
  if (number.imag() == 0) return text(number.real());
  return fmt::format("({}{}{}i)", text(number.real()), number.imag() < 0 ? "" : "+",
                     text(number.imag()));
}

/// The operator of a solve, if the patterns of its parts are there without running anything.
std::optional<KnownOperator> known_operator(const std::shared_ptr<Engine>& engine,
                                            const Solve& step, const Foresight& foresight) {
  const auto& [system, places] = *step.problem;
  Terms leaves;
  for (std::size_t k = 0; k < places.size(); ++k) {
    leaves.push_back(make_value(engine, system.inputs[k].shape, foresight.value(places[k])));
  }
  KnownOperator known{*engine, operands_of(instantiate(system, leaves).front()).front(), true};
  const Flattened parts = flatten({known.matrix});
  for (std::size_t k = 0; k < parts.values.size(); ++k) {
    const Value& value = parts.values[k];
    if (parts.graph.inputs[k].shape.rank == Rank::sparse && !value.pattern) return std::nullopt;
    known.has_values &= value.values || value.on_host;
  }
  return known;
}

/// Numbers them on from the steps that are there, and counts them in.
void add_phases(Description& inner, std::vector<StepDescription> phases,
                const std::string& inside) {
  for (StepDescription& phase : phases) {
    phase.number = fmt::format("{}.{}", inside, inner.steps.size() + 1);
    if (!inner.steps.empty()) phase.needs = {inner.steps.back().number};
    if (!phase.cached) {
      inner.totals.launches += phase.launches;
      inner.totals.bytes_moved += phase.bytes_moved;
      inner.totals.workspace_bytes += phase.workspace_bytes;
      inner.totals.host_waits += phase.host_waits_for.empty() ? 0 : 1;
    }
    inner.steps.push_back(std::move(phase));
  }
}

/// By its braces, each of which opens or closes a line.
std::string indented_source(std::string_view source) {
  std::string text;
  for (std::size_t depth = 0; !source.empty();) {
    const std::string_view line = source.substr(0, source.find('\n'));
    if (line.starts_with('}') && depth > 0) --depth;
    text.append(2 * depth, ' ').append(line) += '\n';
    if (line.ends_with('{')) ++depth;
    source.remove_prefix(std::min(line.size() + 1, source.size()));
  }
  return text;
}

}  // namespace

/// Values get a letter for their kind, and a count. A number stands for itself, except in a solver,
/// which sets its numbers only when it runs.
void Explainer::name_inputs(BoundGraph& bound, bool in_solver) {
  std::set<std::string> taken = taken_names_;
  std::map<std::string, int> counts;
  const auto next_free = [&](const std::string& stem, int first) {
    int& count = counts.try_emplace(stem, first).first->second;
    while (!taken.insert(stem + std::to_string(count)).second) ++count;
    return stem + std::to_string(count);
  };
  for (GraphInput& input : bound.graph.inputs) {
    if (input.name.empty()) continue;
    input.name = printable(input.name);
    const bool looks_like_a_result = input.name.starts_with('%') || input.name.starts_with('$');
    if (looks_like_a_result && !in_solver) input.name = '"' + input.name + '"';
    if (!taken.insert(input.name).second && !in_solver) input.name = next_free(input.name + "#", 2);
  }
  for (std::size_t k = 0; k < bound.values.size(); ++k) {
    GraphInput& input = bound.graph.inputs[k];
    if (!input.name.empty()) continue;
    const std::optional<HostScalar>& known = bound.values[k].on_host;
    const bool is_index = register_element(input.shape.element) == Element::i64;
    const char letter = known ? 'c' : is_index ? 'i' : "svDA"[static_cast<int>(input.shape.rank)];
    input.name = known && !in_solver
                     ? number_text(number_in(*known, input.shape.element), input.shape.element)
                     : next_free({letter}, 1);
  }
  if (!in_solver) taken_names_ = std::move(taken);
  bound.graph.is_explained = true;
}

Explainer::Outline Explainer::outline(const StepInPlan& at, const Target& target,
                                      const Foresight* foresight) const {
  const auto& step = std::get<Solve>(at.step.action);
  const auto& [system, places] = *step.problem;
  Terms leaves;
  for (std::size_t k = 0; k < places.size(); ++k) {
    GraphInput input = system.inputs[k];
    input.name = at.name(places[k].values);
    leaves.push_back(stand_in(input, engine_));
  }
  const Term solve = instantiate(system, leaves).front();
  const EngineLock lock(*engine_);
  return {outline_solve(
              *solve.node(), operands_of(solve), target,
              foresight == nullptr ? std::nullopt : known_operator(engine_, step, *foresight)),
          leaves};
}

void Explainer::add_ladder(const StepInPlan& at, StepDescription& line,
                           const Target& target) const {
  line.ladder = outline(at, target, nullptr).ladder;
}

Description Explainer::foresee_solve(const StepInPlan& at, StepDescription& line,
                                     const Target& target, const Foresight* foresight) {
  Outline attempt = outline(at, target, foresight);
  line.ladder = std::move(attempt.ladder);
  Description inner;
  if (!attempt.terms.empty()) {
    Flattened flat = flatten(attempt.terms);
    const auto& places = std::get<Solve>(at.step.action).problem->places;
    for (std::size_t k = 0; foresight != nullptr && k < attempt.leaves.size(); ++k) {
      const auto leaf = std::ranges::find(flat.leaves, attempt.leaves[k].node());
      if (leaf == flat.leaves.end()) continue;
      flat.values[leaf - flat.leaves.begin()] = foresight->value(places[k]);
    }
    Target for_solver = target;
    for_solver.in_solver = true;
    inner = foresee(std::move(flat), for_solver, line.number);
  }
  add_phases(inner, std::move(attempt.phases), line.number);
  inner.totals.peak_bytes += {static_cast<std::int64_t>(std::min(attempt.lasting_bytes, 9e18))};
  if (!inner.steps.empty()) line.notes.push_back("the steps below are those of " + attempt.method);
  if (attempt.decision) {
    attempt.decision->steps = {line.number};
    inner.decisions.push_back(*attempt.decision);
  }
  return inner;
}

Description Explainer::foresee(BoundGraph bound, const Target& target, const std::string& inside) {
  name_inputs(bound, !inside.empty());
  add_passes(bound.graph, target, inside);
  const Graph rewritten = rewrite(bound.graph, target);
  const Program program = make_program(rewritten, target);
  std::optional<Foresight> foresight;
  if (target.device == engine_->target.device) foresight.emplace(*engine_, program, bound.values);

  const auto annotate = [&](const StepInPlan& at, StepDescription& line) -> Description {
    line.cached = foresight && at.region == 0 && foresight->is_cached(at.index);
    if (const SlotId first = at.step.writes.front();
        line.cached && program.slots[first].kind == SlotKind::pattern &&
        !program.slots[first].extent.is_known()) {
      const std::int64_t entries = foresight->value({no_slot, first}).pattern->entries;
      line.notes.push_back("the cached pattern has " + counted(entries, "entry", "entries"));
    }
    if (!std::holds_alternative<Solve>(at.step.action)) return {};
    return foresee_solve(at, line, target, foresight ? &*foresight : nullptr);
  };
  return describe_plan(bound, {bound.graph, rewritten, program, bound.asked_outputs(), inside},
                       annotate);
}

Description Explainer::recount(BoundGraph bound, const Program& program, const std::string& inside,
                               const StepAnnotator& annotate) {
  name_inputs(bound, !inside.empty());
  for (std::size_t k = 0; k < program.inputs.size(); ++k) {
    bound.graph.inputs[k].steady = program.slots[program.inputs[k].values].steady;
  }
  if (inside.empty()) add_passes(bound.graph, program.target, inside);
  const Graph rewritten = rewrite(bound.graph, program.target);
  return describe_plan(bound, {bound.graph, rewritten, program, bound.asked_outputs(), inside},
                       annotate);
}

Description Explainer::describe_plan(const BoundGraph& bound, const PlanToDescribe& plan,
                                     const StepAnnotator& annotate) {
  Description description = describe(plan, [&](const StepInPlan& at, StepDescription& line) {
    add_kernel(at.step, line, plan.program.target);
    return annotate(at, line);
  });
  for (const auto& [input, reason] : bound.copied_views) {
    description.notes.push_back(fmt::format("The view {} is copied before step 1, because {}.",
                                            bound.graph.inputs[input].name, reason));
  }
  auto input = description.inputs.begin();
  for (std::size_t k = 0; k < bound.values.size(); ++k) {
    if (bound.graph.inputs[k].on_host) continue;
    if (const PatternPtr& pattern = bound.values[k].pattern) {
      input->density = [engine = engine_, pattern] { return read_density(*engine, *pattern); };
    }
    ++input;
  }
  return description;
}

void Explainer::add_passes(const Graph& graph, const Target& target, const std::string& inside) {
  if (!options_.passes) return;
  for (PassDescription& pass : describe_passes(graph, target)) {
    if (!inside.empty()) pass.name += " inside step " + inside;
    passes_.push_back(std::move(pass));
  }
}

void Explainer::add_kernel(const Step& step, const StepDescription& line, const Target& target) {
  const auto* fused = std::get_if<Fused>(&step.action);
  if (!options_.kernel_sources || fused == nullptr) return;
  Target later = target;
  later.repeated = true;
  if (!fused->generated && !is_worth_compiling(*fused, step.stage, false, later).yes) return;
  const std::optional<std::string> source = cuda_source_of(fused->instructions);
  if (!source) return;
  has_prebuilt_kernels_ |= !fused->generated;
  const auto [position, is_new] = kernel_positions_.try_emplace(*source, kernels_.size());
  if (is_new) kernels_.push_back({{}, indented_source(*source)});
  kernels_[position->second].steps.push_back(line.number);
}

Description Explainer::finish(Description description) {
  description.passes = std::move(passes_);
  description.kernels = std::move(kernels_);
  if (has_prebuilt_kernels_) {
    description.notes.emplace_back(
        "For a step on the prebuilt kernel, the source is what it would be compiled from. The plan "
        "of a third run may fuse more.");
  } else if (options_.kernel_sources && description.kernels.empty()) {
    description.notes.emplace_back(
        !description.target.starts_with("cuda")
            ? "There are no kernel sources: only plans for the target cuda generate kernels."
        : !cuda_source_of({})
            ? "There are no kernel sources: this lazysparse was built without CUDA."
            : "There are no kernel sources: no step of this plan is compiled.");
  }
  return description;
}

}  // namespace lazysparse::detail
