// From exceptions to status codes.
#pragma once

#include <lazysparse/lazysparse.h>

#include "runtime/backend/quiet_arithmetic.hpp"

namespace lazysparse::detail::c {

/// For the exception in flight, whose text becomes this thread's last error.
lazysparse_status status_of_failure(const char* function) noexcept;

template <class Action>
lazysparse_status guarded(const char* function, const Action& action) noexcept {
  const QuietArithmetic quiet;  // formulas fold their numbers before any context runs
  try {
    action();
    return LAZYSPARSE_OK;
  } catch (...) {
    return status_of_failure(function);
  }
}

}  // namespace lazysparse::detail::c
