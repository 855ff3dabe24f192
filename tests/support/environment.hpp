#pragma once

#include <cstdlib>
#include <string>

namespace lazysparse::test {

/// Empty if the variable is not set.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no test sets one
  return value == nullptr ? "" : value;
}

}  // namespace lazysparse::test
