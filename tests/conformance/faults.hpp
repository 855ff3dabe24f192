// Each allocation of a piece of work fails in turn, and then each of its calls to the device.
#pragma once

#include <functional>

#include "tests/conformance/systems.hpp"

namespace lazysparse::test {

enum class Fault : std::uint8_t { memory, vendor };

/// Once armed, it lets `successes` allocations or calls through. Memory then stays full.
struct Countdown {
  bool has_room() { return !is_armed || fault != Fault::memory || successes-- > 0; }
  bool call_fails() { return is_armed && fault == Fault::vendor && successes-- == 0; }

  Fault fault = Fault::memory;
  std::int64_t successes = 0;
  bool is_armed = false;
};

/// Gives a new context whose device asks the countdown, which outlives it.
using OpenFaulty = std::function<Context(Countdown&)>;
/// Takes `a`, and `whole_numbers` for its columns.
using Work = std::function<VectorExpr<double>(const Sparse<double>&, const Vector<double>&)>;

/// After each fault the operands and the target are intact, the context gives the right answer,
/// and its memory comes back.
void check_every_fault(const OpenFaulty& open, const Triplets& a, const Reference& expected,
                       const Work& work);

}  // namespace lazysparse::test
