// Seeing that memory will run out before it is taken, and naming the step that wanted it.
#pragma once

#include <lazysparse/errors.hpp>
#include <new>
#include <string_view>
#include <vector>

#include "compiler/program.hpp"

namespace lazysparse::detail {

/// An array that a step writes.
struct Demand {
  const Step* step = nullptr;
  std::int64_t bytes = 0;
};

/// Among the region's arrays in that home whose sizes are known. Without a step if there is none.
[[nodiscard]] Demand largest_demand(const Program& program, const Region& region, Home home);

/// By slot, for a pattern yet to be counted: of the widest array with an item for each of its
/// entries.
[[nodiscard]] std::vector<std::uint8_t> value_bytes_an_entry(const Program& program);

/// Throws OutOfMemory. It names the innermost step.
[[noreturn]] void throw_in_step(const Step& step, std::string_view message);

template <class Work>
auto in_step(const Step& step, const Work& work) {
  try {
    return work();
  } catch (const OutOfMemory& error) {
    throw_in_step(step, error.what());
  } catch (const std::bad_alloc&) {
    throw_in_step(step, "The host's memory ran out.");
  }
}

}  // namespace lazysparse::detail
