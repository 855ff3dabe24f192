// Kernels compute both arms of a `where`, and checks expect to meet Inf and NaN. A program that
// traps floating-point exceptions, as with gfortran's -ffpe-trap, would die of that. In one
// that rounds towards zero, an overflow would give a finite number, and pass those checks.
#pragma once

#include <cfenv>

namespace lazysparse::detail {

/// Turns this thread's traps off and rounds to nearest. Afterwards it puts all back, flags too.
class QuietArithmetic {
 public:
  QuietArithmetic() : is_unusual_(::fegetexcept() > 0 || !rounds_to_nearest()) {
    if (is_unusual_) [[unlikely]] {
      std::feholdexcept(&saved_);
      std::fesetround(FE_TONEAREST);
    }
  }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;
  ~QuietArithmetic() {
    if (is_unusual_) [[unlikely]]
      std::fesetenv(&saved_);
  }

 private:
  /// By trial, since on x86 fegetround does not see a mode that is set for SSE alone.
  static bool rounds_to_nearest() {
    const volatile double tiny = 0x1p-100;
    return 1 + tiny == 1 - tiny;
  }

  bool is_unusual_;
  std::fenv_t saved_{};
};

}  // namespace lazysparse::detail
