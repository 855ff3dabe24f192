// Between references and the library's values, for each element type.
#pragma once

#include <lazysparse/lazysparse.hpp>
#include <limits>
#include <type_traits>

#include "tests/conformance/reference.hpp"
#include "tests/conformance/triplets.hpp"

#define REAL_TYPES float, double
#define COMPLEX_TYPES std::complex<float>, std::complex<double>
#define ALL_TYPES REAL_TYPES, COMPLEX_TYPES

namespace lazysparse::test {

template <class T>
using Real = decltype(std::abs(T{}));
template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, Real<T>>;
template <class T>
inline constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A real T takes the real part.
template <class T>
T narrow(Complex value) {
  if constexpr (is_complex<T>) {
    return T(value);
  } else {
    return static_cast<T>(value.real());
  }
}

// Instantiated once, in transfer.cpp.
template <class T>
std::vector<T> to_entries(const Reference& a);
template <class T>
std::vector<T> to_entries(const Triplets& a);
template <class T>
Vector<T> to_vector(const Reference& a);
template <class T>
Dense<T> to_dense(const Reference& a);
template <class T>
Sparse<T> to_sparse(const Reference& a);
template <class T>
Sparse<T> to_sparse(const Triplets& a);

template <class T>
Reference fetch(const ScalarExpr<T>& e);
template <class T>
Reference fetch(const VectorExpr<T>& e);
template <class T>
Reference fetch(const DenseExpr<T>& e);
/// Throws unless to_csr() is well formed, sorted, free of duplicates and as long as nnz() says.
template <class T>
Reference fetch(const SparseExpr<T>& e);
template <class T>
Triplets fetch_triplets(const SparseExpr<T>& e);

}  // namespace lazysparse::test
