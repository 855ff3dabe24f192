// Which steps of a region are certain to be over when another starts.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// For each stream, one of its steps, which stands for the earlier ones too; -1 for none.
struct Clock {
  Clock() { latest.fill(-1); }

  void advance(const Clock& other) {
    for (int s = 0; s < most_streams; ++s) latest[s] = std::max(latest[s], other.latest[s]);
  }
  [[nodiscard]] bool includes(const Clock& other) const {
    return std::ranges::equal(latest, other.latest, std::greater_equal{});
  }

  std::array<int, most_streams> latest;
};

/// For each step: itself, and all that its stream and its waits put before it.
inline std::vector<Clock> clocks_of(const Region& region) {
  std::vector<Clock> clocks;
  std::array<Clock, most_streams> streams;
  for (const Step& step : region.steps) {
    if (clocks.size() == region.first_applied) streams.fill(Clock(streams.front()));
    Clock& clock = streams[step.stream];
    for (const int other : step.waits) {
      if (region.steps[other].records_event) clock.advance(clocks[other]);
    }
    clock.latest[step.stream] = static_cast<int>(clocks.size());
    clocks.push_back(clock);
  }
  return clocks;
}

}  // namespace lazysparse::detail
