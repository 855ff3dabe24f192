#pragma once

#include <doctest/doctest.h>

#include <string>

#include "tests/support/environment.hpp"

namespace lazysparse::test {

/// For a test case, which then shows as skipped unless LAZYSPARSE_DEVICE names a GPU.
inline doctest::skip needs_gpu() { return {!environment("LAZYSPARSE_DEVICE").starts_with("cuda")}; }

inline int gpu_number() {
  const std::string name = environment("LAZYSPARSE_DEVICE");
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? 0 : std::stoi(name.substr(colon + 1));
}

}  // namespace lazysparse::test
