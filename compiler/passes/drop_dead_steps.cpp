#include "compiler/passes/drop_dead_steps.hpp"

#include <algorithm>
#include <utility>

#include "compiler/captures.hpp"

namespace lazysparse::detail {
namespace {

void keep_needed(std::vector<Region>& from, int index, Program& program,
                 std::vector<bool>& needed) {
  Region& region = program.regions[index];
  region.results = std::move(from[index].results);
  for (const SlotId id : region.results) needed[id] = true;
  for (auto step = from[index].steps.rbegin(); step != from[index].steps.rend(); ++step) {
    if (std::ranges::none_of(step->writes, [&](SlotId id) { return needed[id]; })) continue;
    if (const auto* loop = std::get_if<Loop>(&step->action)) {
      keep_needed(from, loop->form.body, program, needed);
      for (const In start : loop->start) needed[start.id] = true;
      needed[loop->status.id] = true;
    } else {
      for (const SlotId id : step->reads) needed[id] = true;
    }
    region.steps.push_back(std::move(*step));
  }
  std::ranges::reverse(region.steps);
}

}  // namespace

void drop_dead_steps(Program& program) {
  auto all = std::exchange(program.regions, std::vector<Region>(program.regions.size()));
  std::vector<bool> needed(program.slots.size());
  keep_needed(all, 0, program, needed);
  record_captures(program);
}

}  // namespace lazysparse::detail
