// Kernels compute both arms of a `where`, and checks expect to meet Inf and NaN. A program that
// traps floating-point exceptions, as with gfortran's -ffpe-trap, would die of that.
#pragma once

#include <cfenv>

namespace lazysparse::detail {

/// Turns this thread's traps off, and afterwards puts them and their flags back.
class QuietArithmetic {
 public:
  QuietArithmetic() : has_traps_(::fegetexcept() > 0) {
    if (has_traps_) [[unlikely]]
      std::feholdexcept(&saved_);
  }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;
  ~QuietArithmetic() {
    if (has_traps_) [[unlikely]]
      std::fesetenv(&saved_);
  }

 private:
  bool has_traps_;
  std::fenv_t saved_{};
};

}  // namespace lazysparse::detail
