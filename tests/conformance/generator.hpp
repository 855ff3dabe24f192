// Seeded operands. Their parts are small whole numbers, so sums and products of them are exact in
// every element type and in any order, and can be compared with no tolerance.
#pragma once

#include <random>

#include "tests/conformance/triplets.hpp"

namespace lazysparse::test {

class Generator {
 public:
  /// Bound on |real| + |imag| of an entry.
  static constexpr double entry_bound = 6;

  Generator(std::uint64_t seed, bool complex) : bits_(seed), complex_(complex) {}

  /// Not std::uniform_int_distribution, whose results differ between standard libraries.
  Index below(Index limit) { return static_cast<Index>(bits_() % limit); }

  /// Never zero.
  Complex entry() {
    const double real = part();
    return {real, complex_ ? part() : 0};
  }

  Reference vector(Index size) { return dense(size, 1); }
  Reference dense(Index rows, Index cols) {
    return refill(Reference(Reference::Kind::dense, rows, cols));
  }
  Reference sparse(Index rows, Index cols, Index percent_stored = 35) {
    return test::sparse(map(dense(rows, cols), [&](Complex value) {
      return below(100) < percent_stored ? value : Complex();
    }));
  }
  /// The same pattern with other values.
  Reference refill(const Reference& a) {
    return map(a, [&](Complex /*old*/) { return entry(); });
  }
  Triplets refill(Triplets a) {
    for (Complex& value : a.entries) value = entry();
    return a;
  }

 private:
  double part() {
    const Index draw = below(6);
    return static_cast<double>(draw < 3 ? draw - 3 : draw - 2);
  }

  std::mt19937_64 bits_;
  bool complex_;
};

}  // namespace lazysparse::test
