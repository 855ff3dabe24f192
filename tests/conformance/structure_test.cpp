#include <cmath>

#include "tests/conformance/formulas.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("diagonals and triangles", T, ALL_TYPES) {
  CHECK_FORMULA(diag(o.x - o.z));
  CHECK_FORMULA(vstack(diagonal(o.a, 2), diagonal(o.d, -1)));
  CHECK_FORMULA(diagonal(transpose(o.a) * o.a) + diagonal(diag(o.x)));
  CHECK_FORMULA(diagonal(o.a * o.c, 1));
  CHECK_FORMULA(tril(o.a) + triu(o.b, 2));
  CHECK_FORMULA(adjoint(tril(o.a, -1)) * o.y);
  CHECK_FORMULA(tril(o.d, 1) + triu(o.e, -2));
}

TEST_CASE("kron of a computed pattern with itself") {
  const Reference a = sparse_rows({{1, 0, 2}, {0, 3, 0}, {0, 0, 4}, {5, 0, 0}});
  const Reference b = sparse_rows({{0, 6, 7}, {0, 0, 0}, {8, 0, 0}, {0, 9, 0}});
  const Sparse<double> A = to_sparse<double>(a);
  const Sparse<double> B = to_sparse<double>(b);
  CHECK_THRICE(kron(A + B, A + B), kron(a + b, a + b));
  CHECK_THRICE(kron(A + B, A - B), kron(a + b, a - b));
  CHECK_THRICE(kron(transpose(A) * B, transpose(A) * B), kron(transpose(a) * b, transpose(a) * b));
}

TEST_CASE_TEMPLATE("kron and stacking", T, ALL_TYPES) {
  CHECK_FORMULA(adjoint(kron(o.c, o.q)));
  CHECK_FORMULA(hstack(o.a, o.a * o.c));
  CHECK_FORMULA(vstack(o.a, o.q) * o.x);
  CHECK_FORMULA(vstack(hstack(o.d, o.e), hstack(o.e, o.d)));
  CHECK_FORMULA(hstack(o.x, o.z));
}

TEST_CASE_TEMPLATE("stacks of many parts, and blocks", T, ALL_TYPES) {
  Generator random(7, is_complex<T>);
  const Reference a = random.sparse(4, 4);
  const Reference b = random.sparse(2, 4);
  const Sparse<T> top = to_sparse<T>(a);
  const Sparse<T> constraints = to_sparse<T>(b);
  CHECK_MATCHES(hstack(top), a);
  CHECK_MATCHES(vstack(constraints, Sparse<T>::zeros(0, 4), top, constraints),
                vstack(b, vstack(a, b)));
  CHECK_THRICE(block({{top, adjoint(constraints)}, {constraints, Sparse<T>::zeros(2, 2)}}),
               vstack(hstack(a, adjoint(b)), hstack(b, no_entries(2, 2))));
}

TEST_CASE_TEMPLATE("slices", T, ALL_TYPES) {
  CHECK_FORMULA(slice(o.a, {o.m / 3, o.m}, {0, o.k / 2}));
  CHECK_FORMULA(slice(adjoint(o.a), {0, o.k, 2}, {o.m / 2, o.m, 3}));
  CHECK_FORMULA(slice(o.d, {o.m / 3, o.m, 2}, {o.k / 2, o.k}));
  CHECK_FORMULA(slice(o.a * o.x, {o.m / 4, o.m, 3}));
}

TEST_CASE_TEMPLATE("between sparse, dense and stored values", T, ALL_TYPES) {
  CHECK_FORMULA(dense(o.a));
  CHECK_FORMULA(sparse(o.d - o.e));
  CHECK_FORMULA(values(transpose(o.a) * o.b));
  CHECK_FORMULA(masked(o.a * o.q, o.b));
  CHECK_FORMULA(masked(adjoint(o.d) * o.e, o.q));
  CHECK_FORMULA(masked(o.d, o.a));
  CHECK_FORMULA(masked(o.s * (o.d * o.q) - o.a, o.b));
}

TEST_CASE("sparse(D) finds the pattern of the present values") {
  for (const Reference& d : {dense_rows({{1, 0}, {0, 2}}), dense_rows({{0, 3}, {4, 0}}),
                             dense_rows({{0, 0}, {0, 0}}), dense_rows({{5, 6}, {7, 0}})}) {
    const auto a = sparse(to_dense<double>(d));
    CHECK_MATCHES(a * transpose(a), sparse(d) * transpose(sparse(d)));
  }
}

TEST_CASE_TEMPLATE("gather, scatter_add and permute", T, ALL_TYPES) {
  const Vector<T> x{10, 20, 30, 40};
  CHECK_THRICE(gather(2 * x, {3, 0, 3}), column({80, 20, 80}));
  CHECK_THRICE(scatter_add(x, {2, 0, 2}, Vector<T>{1, 2, 4}), column({12, 20, 35, 40}));
  CHECK_MATCHES(permute(x, {2, 0, 3, 1}), column({30, 10, 40, 20}));
  const Indices none(std::vector<Index>{});
  CHECK_MATCHES(gather(x, none), column({}));
  CHECK_MATCHES(scatter_add(x, none, Vector<T>()), column({10, 20, 30, 40}));

  const Reference a = Generator(8, is_complex<T>).sparse(4, 5, 60);
  const std::vector<Index> rows{2, 0, 3, 1};
  const std::vector<Index> cols{1, 4, 0, 2, 3};
  CHECK_THRICE(permute(to_sparse<T>(a), Indices(rows), Indices(cols)), select(a, rows, cols));
  CHECK_MATCHES(permute(to_dense<T>(dense(a)), Indices(rows), Indices(cols)),
                select(dense(a), rows, cols));
}

TEST_CASE("other Indices of the same length give another result") {
  const Reference a = sparse_rows({{1, 2, 0}, {0, 3, 0}, {0, 4, 5}});
  const auto matrix = to_sparse<double>(a);
  for (const std::vector<Index>& order :
       {std::vector<Index>{0, 1, 2}, {1, 2, 0}, {2, 1, 0}, {0, 2, 1}}) {
    CHECK_MATCHES(permute(matrix, Indices(order), Indices(order)), select(a, order, order));
  }
}

TEST_CASE_TEMPLATE("columns are read and replaced", T, ALL_TYPES) {
  const Reference a = sparse_rows({{1, 0, 3}, {0, 5, 6}});
  const Dense<T> d = to_dense<T>(dense(a));
  const Vector<T> x{8, 9};
  for (Index j = 0; j < a.cols(); ++j) {
    CHECK_MATCHES(col(d, j), col(a, j));
    CHECK_MATCHES(col(to_sparse<T>(a), j), col(a, j));
  }
  CHECK_THRICE(with_col(d, Scalar<Index>(2) - 1, x), dense_rows({{1, 8, 3}, {0, 9, 6}}));
  CHECK_MATCHES(d, dense(a));
}

TEST_CASE("a computed column index out of range gives NaN") {
  const auto d = to_dense<double>(dense_rows({{1, 2}, {3, 4}}));
  const auto past_the_end = repeat(2, 0, [](auto j) { return j + 1; });
  CHECK(std::isnan(col(d, past_the_end).to_host().at(1)));
  CHECK(std::isnan(col(d, -past_the_end).to_host().at(0)));
}

TEST_CASE_TEMPLATE("inverse_blocks inverts the diagonal blocks, with pivoting", T, ALL_TYPES) {
  const Complex scale = is_complex<T> ? Complex(0, 1) : 1;
  const Reference a = scale * sparse_rows({{0, 2, 9, 0}, {4, 1, 0, 0}, {0, 9, 2, 1}, {0, 0, 1, 1}});
  const Reference inverse =
      dense_rows({{-0.125, 0.25, 0, 0}, {0.5, 0, 0, 0}, {0, 0, 1, -1}, {0, 0, -1, 2}}) / scale;
  CHECK_THRICE(dense(inverse_blocks(to_sparse<T>(a), 2)), inverse, 4 * epsilon<T>);

  const auto reciprocals = inverse_blocks(diag(Vector<T>{4, 0}), 1).to_csr().values;
  CHECK(reciprocals.at(0) == T(0.25));
  CHECK(std::isnan(std::real(reciprocals.at(1))));
}

TEST_CASE_TEMPLATE("a column of a sum or product is that of its value", T, ALL_TYPES) {
  Generator random(8, is_complex<T>);
  const Reference a = random.sparse(5, 4);
  const Reference d = random.dense(5, 4);
  const Complex s = random.entry();
  const auto formula = [](const auto& A, const auto& D, const auto& scalar) {
    return col(scalar * (adjoint(A) * A) - transpose(D) * A, 2);
  };
  CHECK_MATCHES(formula(to_sparse<T>(a), to_dense<T>(d), narrow<T>(s)), formula(a, d, s));
}

}  // namespace
}  // namespace lazysparse::test
