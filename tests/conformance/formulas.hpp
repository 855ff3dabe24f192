// Checks a formula against the same formula on references, over a list of awkward shapes.
#pragma once

#include "tests/conformance/checks.hpp"

namespace lazysparse::test {

template <class SparseType, class DenseType, class VectorType, class ScalarType>
struct Operands {
  Index m, k, n;
  SparseType a, b;  // m x k
  SparseType c;     // k x n
  SparseType q;     // k x k
  DenseType d, e;   // m x k
  DenseType f;      // k x n
  VectorType x, z;  // k
  VectorType y;     // m
  ScalarType s, t;
};

template <class T>
using LibraryOperands = Operands<Sparse<T>, Dense<T>, Vector<T>, Scalar<T>>;
using ReferenceOperands = Operands<Reference, Reference, Reference, Reference>;

template <class T>
Verdict formula_matches(Reference (*library)(const LibraryOperands<T>&),
                        Reference (*reference)(const ReferenceOperands&), double tolerance,
                        int line);

}  // namespace lazysparse::test

/// The formula names its operands as members of `o`, and runs on each shape, for the element type
/// T of the test case.
#define CHECK_FORMULA_WITHIN(tolerance, ...)                                                       \
  CHECK_VERDICT(#__VA_ARGS__,                                                                      \
                formula_matches<T>([](const LibraryOperands<T>& o) { return fetch(__VA_ARGS__); }, \
                                   [](const ReferenceOperands& o) { return __VA_ARGS__; },         \
                                   tolerance, __LINE__))
#define CHECK_FORMULA(...) CHECK_FORMULA_WITHIN(0, __VA_ARGS__)
