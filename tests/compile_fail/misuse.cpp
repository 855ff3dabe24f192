// Each case must fail to compile, with its expected words in the compiler's message.
#include <lazysparse/lazysparse.hpp>

namespace ls = lazysparse;

struct Operands {
  ls::Sparse<double> A;
  ls::Dense<double> D;
  ls::Vector<double> x;
  ls::Vector<float> single;
  ls::Vector<std::complex<double>> z;
};

auto use(const Operands& operands) {
  const auto& [A, D, x, single, z] = operands;
#if defined(MIXED_PRECISION)  // expect: the element types differ
  return A * single;
#elif defined(REAL_MATRIX_TIMES_COMPLEX_VECTOR)  // expect: the element types differ
  return A * z;
#elif defined(COMPLEX_NUMBER_TIMES_REAL_VECTOR)  // expect: the element types differ
  return std::complex<double>(0, 1) * x;
#elif defined(INTEGER_ELEMENTS)   // expect: elements are float, double or std::complex
  return ls::Vector<int>{1, 2};
#elif defined(VECTOR_OF_INT64)    // expect: whole numbers go in Indices
  return ls::Vector<std::int64_t>{1, 2};
#elif defined(ZEROS_OF_INT64)     // expect: whole numbers go in Indices
  return ls::Dense<std::int64_t>::zeros(2, 2);
#elif defined(IDENTITY_OF_MASKS)  // expect: an identity is real or complex
  return ls::identity<bool>(2);
#elif defined(INNER_FUNCTION_FOUND_BY_ARGUMENT)  // expect: declared
  return stack_terms(x, ls::VectorView<double>(std::span<double>()));
#elif defined(VECTOR_AS_LEFT_FACTOR)             // expect: a vector cannot be the left factor
  return x * A;
#elif defined(NUMBER_PLUS_SPARSE)                // expect: only a matrix adds to a sparse matrix
  return A + 1.0;
#elif defined(VECTOR_PLUS_DENSE)                 // expect: must be of one kind, or scalars
  return D + x;
#elif defined(DIVISION_BY_MATRIX)                // expect: takes a scalar divisor
  return x / A;
#elif defined(TRANSPOSED_VECTOR)                 // expect: transpose takes a matrix
  return transpose(x);
#elif defined(DOT_OF_MATRICES)                   // expect: dot takes two vectors
  return dot(A, A);
#elif defined(ORDER_OF_COMPLEX_NUMBERS)          // expect: complex numbers have no order
  return max_value(z);
#elif defined(CAST_DROPS_IMAGINARY_PART)         // expect: would drop the imaginary part
  return ls::cast<double>(z);
#elif defined(ARITHMETIC_ON_MASKS)               // expect: no arithmetic on masks
  return (x > 0) + (x < 1);
#elif defined(WHERE_WITHOUT_MASK)                // expect: is the result of a comparison
  return where(x, x, x);
#elif defined(STACK_OF_MIXED_KINDS)              // expect: all sparse, all dense or all vectors
  return hstack(A, D);
#elif defined(SOLVE_WITH_SWAPPED_ARGUMENTS)      // expect: the first argument of solve is a matrix
  return solve(x, A);
#elif defined(SPARSE_RIGHT_HAND_SIDE)    // expect: a right-hand side is a vector or a dense matrix
  return solve(A, A);
#elif defined(LOOP_CHANGES_RANK)         // expect: returns the ranks and element types of its state
  return ls::repeat(2, x, [](auto y) { return sum(y); });
#elif defined(LOOP_CONDITION_ON_VECTOR)  // expect: a loop condition is a comparison of scalars
  return ls::iterate(
      x, [](auto y) { return y > 0; }, [](auto y) { return y; });
#elif defined(HOST_BRANCH_ON_LAZY_SCALAR)  // expect: ScalarExpr<bool>
  return norm(x) > 1 ? x : x;
#elif defined(FACTORS_OF_AN_OPERATOR)      // expect: no entries to factorize
  return factorize(ls::linear_operator<double>(3, 3, [](auto y) { return y; }));
#elif defined(OPERATOR_GIVES_SCALAR)       // expect: returns a vector of its element type
  return ls::linear_operator<double>(1, 3, [](auto y) { return sum(y); });
#elif defined(OPERATOR_TIMES_SPARSE)  // expect: an operator multiplies a vector or a dense matrix
  return ls::Operator<double>() * A;
#elif defined(OPERATOR_IN_OTHER_PRECISION)    // expect: the element types differ
  return solve(ls::Operator<double>(), single);
#elif defined(VECTOR_AS_APPROXIMATE_INVERSE)  // expect: is a matrix or an operator
  return solve(A, x, {.approximate_inverse = x});
#elif defined(VIEW_OF_TEMPORARY)              // expect: a view of a temporary would dangle
  return ls::VectorView<double>(x.to_host());
#elif defined(VIEW_AS_TARGET_OF_OPERATOR)     // expect: write to a view with assign
  ls::VectorView<double> view{std::span<double>()};
  return view += x;
#elif defined(ASSIGNMENT_TO_COLUMN)           // expect: assigning to a temporary changes nothing
  return col(D, 0) = x;
#elif defined(ASSIGNMENT_TO_BLOCK)            // expect: assigning to a temporary changes nothing
  return slice(D, {0, 1}, {0, 1}) = D;
#elif defined(ASSIGNMENT_TO_TRIANGLE)         // expect: assigning to a temporary changes nothing
  return tril(A) = tril(A);
#elif defined(ASSIGNMENT_TO_SCALAR)           // expect: assigning to a temporary changes nothing
  return sum(x) = 1.0;
#elif defined(ASSIGNMENT_TO_NAMED_COPY)       // expect: assigning to a temporary changes nothing
  return x.named("x") = x;
#elif defined(ASSIGNMENT_TO_TEMPORARY_VIEW)   // expect: assigning to a temporary changes nothing
  const ls::VectorView<double> view{std::span<double>()};
  return view.named("view") = view;
#elif defined(ASSIGNMENT_TO_CONTEXT)          // expect: operator=
  return x.context() = ls::Context::cpu();
#elif defined(ASSIGNMENT_TO_ADJOINT)          // expect: operator=
  return adjoint(ls::Operator<double>()) = ls::Operator<double>();
#elif defined(DISCARDED_LOOP)                 // expect: nodiscard
#pragma GCC diagnostic error "-Wunused-result"
  ls::repeat(2, std::tuple{x, x}, [](auto y, auto w) { return std::tuple{w, y}; });
#elif defined(NEW_VALUES_FOR_NAMED_COPY)  // expect: set_values
  return A.named("A").set_values(x);
#elif defined(DISCARDED_EXPRESSION)       // expect: nodiscard
#pragma GCC diagnostic error "-Wunused-result"
  with_col(D, 0, x);
#elif defined(DISCARDED_REPORT)  // expect: nodiscard
#pragma GCC diagnostic error "-Wunused-result"
  try_solve(A, x);
#else
  return solve(A, D * x) + ls::Operator<double>() * x + ls::cast<double>(single) + real(z);
#endif
}
