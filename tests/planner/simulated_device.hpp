#pragma once

#include <lazysparse/context.hpp>

#include "compiler/target.hpp"

namespace lazysparse::test {

/// A context that plans for a GPU and runs the plans on the CPU's kernels, in random legal orders
/// of their streams, with poisoned memory.
Context simulated_context(detail::Target target, unsigned seed);

}  // namespace lazysparse::test
