// Kernels compute both arms of a `where`, and checks expect to meet Inf and NaN. A program that
// traps floating-point exceptions, as with gfortran's -ffpe-trap, would die of that. In one
// that rounds towards zero, an overflow would give a finite number, and pass those checks. One
// that is linked with -Ofast takes subnormal numbers for zero.
#pragma once

#include <cfenv>

#ifdef __SSE2__
#include <xmmintrin.h>
#else
#include <limits>
#endif

namespace lazysparse::detail {

/// Gives this thread IEEE 754's default modes, and afterwards the caller's again.
class QuietArithmetic {
 public:
  QuietArithmetic() {
    if (has_other_environment_) [[unlikely]] {
      std::fegetenv(&environment_);
      std::fesetenv(FE_DFL_ENV);
    }
#ifdef __SSE2__
    if (has_other_sse_modes()) [[unlikely]]
      _mm_setcsr(_MM_MASK_MASK);
#endif
  }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;
  ~QuietArithmetic() {
    if (has_other_environment_) [[unlikely]]
      std::fesetenv(&environment_);
#ifdef __SSE2__
    if (has_other_sse_modes()) [[unlikely]]
      _mm_setcsr(sse_state_);
#endif
  }

 private:
  static bool traps_or_rounds() { return ::fegetexcept() > 0 || std::fegetround() != FE_TONEAREST; }

#ifdef __SSE2__
  // <cfenv> does not report these. To switch them alone is also several times quicker.
  [[nodiscard]] bool has_other_sse_modes() const {
    return (sse_state_ & ~unsigned{_MM_EXCEPT_MASK}) != _MM_MASK_MASK;
  }
  unsigned sse_state_ = _mm_getcsr();
  bool has_other_environment_ = traps_or_rounds();
#else
  static bool flushes_to_zero() {
    const volatile double least = std::numeric_limits<double>::denorm_min();
    return least + least == 0;
  }
  bool has_other_environment_ = traps_or_rounds() || flushes_to_zero();
#endif
  std::fenv_t environment_{};
};

}  // namespace lazysparse::detail
