#include "runtime/execution/plan_cache.hpp"

#include <algorithm>
#include <utility>

#include "compiler/pipeline.hpp"

namespace lazysparse::detail {
namespace {

constexpr int runs_before_final_plan = 2;

Digest stamp_of(const Value& value) {
  Digest stamp;
  if (value.on_host) add_to(stamp, *value.on_host);
  if (value.values) stamp.add(value.values->id());
  return stamp;
}

/// How many things in the program take memory for the sake of speed.
int extras_of(const Program& program) {
  int extras = 0;
  for (const Region& region : program.regions) {
    extras += region.replayed ? 1 : 0;
    for (const Step& step : region.steps) {
      // A lean plan would search instead, which counts too.
      if (std::holds_alternative<SumTerms>(step.action)) extras += 2;
      if (const auto* spmv = std::get_if<PrepareSpmv>(&step.action)) extras += spmv->popular;
      extras += std::holds_alternative<PackValues>(step.action) ||
                std::holds_alternative<SpmmByRows>(step.action) ||
                std::holds_alternative<MultiplyValues>(step.action) ||
                std::holds_alternative<UnitePatterns>(step.action);
    }
  }
  return extras;
}

}  // namespace

Target PlanCache::target_for(const Entry* entry, BoundGraph& bound) const {
  Target target = target_;
  target.in_solver = bound.in_solver;
  target.lean = entry != nullptr && entry->plan->program.target.lean;
  target.repeated = target.deterministic;  // the final plan at once, with nothing from history
  if (target.deterministic || entry == nullptr || entry->runs < runs_before_final_plan) {
    return target;
  }
  target.repeated = true;
  const Program& program = entry->plan->program;
  for (std::size_t k = 0; k < bound.values.size(); ++k) {
    const auto had_value = [&](const std::vector<Digest>& run) {
      return run[k] == stamp_of(bound.values[k]);
    };
    bound.graph.inputs[k].steady = program.target.repeated
                                       ? program.slots[program.inputs[k].values].steady
                                       : std::ranges::any_of(entry->stamps, had_value);
  }
  return target;
}

Target PlanCache::next_target(BoundGraph& bound) const {
  const auto found = by_key_.find(bound.digest());
  return target_for(found == by_key_.end() ? nullptr : &*found->second, bound);
}

std::shared_ptr<const Plan> PlanCache::plan_for(BoundGraph& bound) {
  const Digest key = bound.digest();
  auto found = by_key_.find(key);
  const Entry* known = found == by_key_.end() ? nullptr : &*found->second;
  std::shared_ptr<const Plan> plan;
  if (known == nullptr || known->runs == runs_before_final_plan) {
    const Target target = target_for(known, bound);
    plan = prepare(make_program(rewrite(bound.graph, target), target));
  }
  if (known == nullptr) {
    // It joins the others only once nothing more can throw.
    std::list<Entry> added{{key}};
    found = by_key_.emplace(key, added.begin()).first;
    entries_.splice(entries_.begin(), added);
  }
  entries_.splice(entries_.begin(), entries_, found->second);

  Entry& entry = entries_.front();
  if (plan) store(entry, std::move(plan));
  if (entry.plan->program.target.repeated) {
    entry.runs = runs_before_final_plan + 1;
  } else {
    std::vector<Digest> stamps;
    stamps.reserve(bound.values.size());
    for (const Value& value : bound.values) stamps.push_back(stamp_of(value));
    entry.stamps.push_back(std::move(stamps));
    ++entry.runs;
  }
  return entry.plan;
}

std::shared_ptr<const Plan> PlanCache::latest_plan_for(const BoundGraph& bound) const {
  const auto found = by_key_.find(bound.digest());
  return found == by_key_.end() ? nullptr : found->second->plan;
}

std::shared_ptr<const Plan> PlanCache::leaner_plan_for(BoundGraph& bound) {
  const auto found = by_key_.find(bound.digest());
  if (found == by_key_.end()) return nullptr;
  const Program& failed = found->second->plan->program;
  Target target = failed.target;
  if (target.deterministic || std::exchange(target.lean, true)) return nullptr;
  Program lean = make_program(rewrite(bound.graph, target), target);
  if (extras_of(lean) >= extras_of(failed)) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  store(entries_.front(), prepare(std::move(lean)));
  return entries_.front().plan;
}

std::shared_ptr<const Plan> PlanCache::prepare(Program program) {
  auto plan = std::make_shared<Plan>(std::move(program), rows_);
  plan->number = ++counts_.plans_built;
  return plan;
}

void PlanCache::store(Entry& entry, std::shared_ptr<const Plan> plan) {
  const std::size_t stamps = runs_before_final_plan * plan->program.inputs.size() * sizeof(Digest);
  bytes_ -= entry.bytes;
  entry.bytes = plan->bytes() + static_cast<std::int64_t>(sizeof(Entry) + stamps);
  bytes_ += entry.bytes;
  entry.plan = std::move(plan);
  while (bytes_ > most_bytes_ && entries_.size() > 1) {
    bytes_ -= entries_.back().bytes;
    by_key_.erase(entries_.back().key);
    entries_.pop_back();
  }
}

void PlanCache::clear() {
  by_key_.clear();
  entries_.clear();
  bytes_ = 0;
}

}  // namespace lazysparse::detail
