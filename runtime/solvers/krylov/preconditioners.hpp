// Preconditioners that are plain expressions over the matrix. They build them, and run nothing.
#pragma once

#include "runtime/solvers/krylov/krylov.hpp"

namespace lazysparse::detail::solvers {

/// The inverse of the diagonal blocks.
[[nodiscard]] LinearMap block_jacobi(const KrylovProblem& problem, std::int64_t block_size);

inline constexpr int chebyshev_products = 7;
/// Where eigenvalues may be complex, negative, or above an estimated bound. A higher degree would
/// magnify those far more.
inline constexpr int cautious_chebyshev_products = 3;

/// A polynomial in the matrix, which need not be formed. `row_sizes` bound the sums of magnitudes
/// in the rows of the scaled matrix.
[[nodiscard]] LinearMap chebyshev(const KrylovProblem& problem, const Term& row_sizes,
                                  int products);

/// The same on a sparse copy in single precision, which halves the bytes to move. The polynomial is
/// well conditioned, so it stays definite, but it is linear only up to that rounding. CG bears
/// that; the other methods would lose their accuracy.
[[nodiscard]] LinearMap chebyshev_in_single(const KrylovProblem& problem, const Term& row_sizes);

}  // namespace lazysparse::detail::solvers
