#include <algorithm>
#include <map>

#include "compiler/print/html/chart.hpp"
#include "compiler/print/html/sections.hpp"
#include "compiler/print/quantities.hpp"

namespace lazysparse::detail::html {
namespace {

/// Into the first lane from `first` on that has room. Bars come in the order of their beginnings.
void add_where_free(std::vector<Lane>& lanes, std::size_t first, const std::string& label,
                    Bar bar) {
  auto lane = std::find_if(lanes.begin() + static_cast<std::ptrdiff_t>(first), lanes.end(),
                           [&](const Lane& each) { return each.bars.back().end <= bar.begin; });
  if (lane == lanes.end()) lane = lanes.insert(lane, {lanes.size() == first ? label : ""});
  lane->bars.push_back(std::move(bar));
}

Markup lifetime_chart(const MemoryDescription& memory, const std::vector<StepDescription>& steps) {
  std::map<std::string, double> places;
  const auto count = static_cast<double>(steps.size());
  for (std::size_t k = 0; k < steps.size(); ++k) places[steps[k].number] = static_cast<double>(k);

  // The workspace by offset, then the other homes.
  std::map<std::pair<std::string, std::int64_t>, std::vector<Bar>> groups;
  for (const BufferDescription& buffer : memory.buffers) {
    const double first = places.contains(buffer.first_step) ? places[buffer.first_step] : 0;
    const double last = places.contains(buffer.last_step) ? places[buffer.last_step] : count - 1;
    const bool outlives = buffer.home == "cache" || buffer.home == "result";
    // From the middle of one step to that of another, so that working in place shows as touching.
    const double end = outlives ? count : std::max(last + 0.5, first + 1);
    // What a vendor's routine keeps has no size before it runs.
    const bool is_unknown = buffer.bytes.estimated && buffer.bytes.value == 0;
    const std::string label =
        is_unknown ? buffer.name : fmt::format("{} · {}", buffer.name, size_text(buffer.bytes));
    groups[{buffer.offset ? "" : buffer.home, buffer.offset.value_or(0)}].push_back(
        {(first + 0.5) / count, end / count, buffer.home, label,
         fmt::format("{}, from step {} to {}", label, buffer.first_step, buffer.last_step),
         buffer.first_step});
  }

  std::vector<Lane> lanes;
  for (auto& [group, bars] : groups) {
    const auto& [home, offset] = group;
    const std::string label = home.empty() ? "at " + size_text({offset}) : home;
    const std::size_t first = lanes.size();
    std::ranges::stable_sort(bars, {}, &Bar::begin);
    for (Bar& bar : bars) add_where_free(lanes, first, label, std::move(bar));
  }

  constexpr std::size_t most_ticks = 6;
  std::vector<Tick> ticks;
  for (std::size_t k = 0; k < steps.size(); k += (steps.size() + most_ticks - 1) / most_ticks) {
    ticks.push_back({(static_cast<double>(k) + 0.5) / count, steps[k].number});
  }
  return lane_chart(lanes, ticks);
}

}  // namespace

Markup lifetimes(const Description& plan) {
  std::map<std::string, const StepDescription*> outer;
  for_every_step(plan.steps, [&](const StepDescription& step) { outer[step.number] = &step; });
  const auto largest =
      std::ranges::max_element(plan.memory, {}, &MemoryDescription::workspace_bytes);

  Markup charts;
  for (const MemoryDescription& memory : plan.memory) {
    const bool top = memory.inside.empty();
    if (memory.buffers.empty() || (!top && !outer.contains(memory.inside))) continue;
    const auto& steps = top ? plan.steps : outer[memory.inside]->steps;
    if (steps.empty()) continue;
    charts += markup(
        "<details{}><summary>{} <span class=\"aside\">{} of "
        "workspace</span></summary>{}</details>\n",
        top || &memory == &*largest ? " open" : "",
        top ? "The whole plan"
            : fmt::format("Inside step {} ({})", memory.inside, outer[memory.inside]->kind),
        size_text({memory.workspace_bytes}), lifetime_chart(memory, steps));
  }
  if (charts.empty()) return {};
  return charts +
         markup(
             "<p class=\"legend\">{}{}{}{}</p><p class=\"aside\">Each buffer, from the step that "
             "writes it to the last that needs it. What a routine borrows during its call counts "
             "only in the totals.</p>\n",
             key("workspace", "workspace, by offset"), key("pool", "memory of its own"),
             key("cache", "kept in a cache"), key("result", "result"));
}

}  // namespace lazysparse::detail::html
