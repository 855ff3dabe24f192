// The device and mode under test, from LAZYSPARSE_DEVICE and LAZYSPARSE_TEST_MODE.
#pragma once

#include <cstdint>
#include <lazysparse/context.hpp>
#include <optional>

namespace lazysparse::test {

/// A context on the device and in the mode under test, with empty caches and counts of zero.
Context fresh_context(std::optional<std::int64_t> memory_limit = {});

/// The same in deterministic mode, which on the CPU is the only one.
Context deterministic_context();

}  // namespace lazysparse::test
