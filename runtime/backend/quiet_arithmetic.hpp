// Kernels compute both arms of a `where`, and checks expect to meet Inf and NaN. A program that
// traps floating-point exceptions, as with gfortran's -ffpe-trap, would die of that. In one
// that rounds towards zero, an overflow would give a finite number, and pass those checks. One
// that is linked with -Ofast takes subnormal numbers for zero.
#pragma once

#include <cfenv>
#include <limits>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace lazysparse::detail {

/// Gives this thread IEEE 754's default modes, and afterwards the caller's again.
class QuietArithmetic {
 public:
  QuietArithmetic()
      : is_unusual_(::fegetexcept() > 0 || std::fegetround() != FE_TONEAREST || has_other_modes()) {
    if (is_unusual_) [[unlikely]] {
      std::fegetenv(&saved_);
      std::fesetenv(FE_DFL_ENV);
    }
  }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;
  ~QuietArithmetic() {
    if (is_unusual_) [[unlikely]]
      std::fesetenv(&saved_);
  }

 private:
  /// What <cfenv> does not tell: flushing to zero, and on x86 any mode that is set for SSE alone.
  static bool has_other_modes() {
#ifdef __SSE2__
    return (_mm_getcsr() & ~unsigned{_MM_EXCEPT_MASK}) != _MM_MASK_MASK;
#else
    const volatile double least = std::numeric_limits<double>::denorm_min();
    return least + least == 0;
#endif
  }

  bool is_unusual_;
  std::fenv_t saved_{};
};

}  // namespace lazysparse::detail
