#pragma once

#include <lazysparse/lazysparse.hpp>

namespace lazysparse::test {

/// On a cube of points. Only a long side gives the fill that makes CHOLMOD call the BLAS.
inline Sparse<double> laplacian(int side) {
  const auto I = identity<double>(side);
  const auto shift = slice(identity<double>(side + 1), {1, side + 1}, {0, side});
  const Sparse<double> line = 2 * I - shift - transpose(shift);
  return kron(kron(line, I) + kron(I, line), I) + kron(kron(I, I), line);
}

}  // namespace lazysparse::test
