// Random numbers that depend on a position, a seed and a counter alone.
#pragma once

#include "runtime/kernels/numbers.hpp"

namespace lazysparse::detail::math {

struct RandomBits {
  unsigned long long low;
  unsigned long long high;
};

/// Philox 4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
LAZYSPARSE_PORTABLE RandomBits philox(RandomBits counter, unsigned long long key) {
  auto key_low = static_cast<unsigned>(key);
  auto key_high = static_cast<unsigned>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const unsigned long long first = 0xD2511F53ULL * static_cast<unsigned>(counter.low);
    const unsigned long long second = 0xCD9E8D57ULL * static_cast<unsigned>(counter.high);
    counter = {(second << 32) | (((second ^ counter.low) >> 32) ^ key_low),
               (first << 32) | (((first ^ counter.high) >> 32) ^ key_high)};
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return counter;
}

/// In [0, 1). It takes only as many bits as R holds, so that nothing rounds up to 1.
template <class R>
LAZYSPARSE_PORTABLE R unit_interval(unsigned long long bits) {
  constexpr int digits = sizeof(R) == sizeof(float) ? 24 : 53;
  return static_cast<R>(bits >> (64 - digits)) / static_cast<R>(1ULL << digits);
}

/// F is random_uniform or random_normal. A normal number can differ between back ends by the
/// rounding of log and cos.
template <Function F, class T>
LAZYSPARSE_PORTABLE T draw(long long position, long long seed, long long counter) {
  using R = RealOf<T>;
  using Bits = unsigned long long;
  const RandomBits bits =
      philox({static_cast<Bits>(position), static_cast<Bits>(counter)}, static_cast<Bits>(seed));
  Complex<R> pair{unit_interval<R>(bits.low), unit_interval<R>(bits.high)};
  if constexpr (F == Function::random_normal) {
    const double radius = sqrt(-2 * log(1 - unit_interval<double>(bits.low)));
    const double angle = 6.283185307179586 * unit_interval<double>(bits.high);
    pair = {static_cast<R>(radius * cos(angle)), static_cast<R>(radius * sin(angle))};
  }
  if constexpr (is_complex<T>) {
    return pair;
  } else {
    return pair.re;
  }
}

}  // namespace lazysparse::detail::math
