// Kinds of fault that users of other sparse libraries have reported. Those of solvers are in
// solve_field_cases_test.cpp, and those of files with the tests of reading.
#include "tests/conformance/patterns.hpp"
#include "tests/conformance/repeated.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using D = Dense<double>;
using V = Vector<double>;

TEST_CASE("unsorted indices reach no kernel that assumes order") {
  const S B = S::from_coo(3, 4, {0, 0, 2}, {0, 1, 1}, {10, 20, 30});
  for (const S& A : {S::from_coo(3, 4, {0, 2, 1, 2, 0, 2}, {0, 0, 1, 1, 2, 3}, {1, -1, 3, 4, 2, 5}),
                     S::from_csr(3, 4, {0, 2, 3, 6}, {2, 0, 1, 3, 0, 1}, {2, 1, 3, 5, -1, 4})}) {
    CHECK_THRICE((A * V{1, 2, 3, 4}), column({7, 6, 27}));
    CHECK_THRICE(A + B, sparse_rows({{11, 20, 2, 0}, {0, 3, 0, 0}, {-1, 34, 0, 5}}));
  }
}

TEST_CASE("duplicate entries are summed for every operation") {
  const S A = S::from_coo(3, 3, {0, 1, 0, 2, 1, 1, 2, 0}, {0, 2, 0, 2, 1, 2, 2, 0},
                          {1, 4, 2, 7, 5, -1, -5, 3});
  CHECK_THRICE(dense(A), dense_rows({{6, 0, 0}, {0, 5, 3}, {0, 0, 2}}));
  CHECK_THRICE(diagonal(A), column({6, 5, 2}));
  CHECK_THRICE(slice(A, {0, 3}, {2, 3}), sparse_rows({{0}, {3}, {2}}));
  CHECK_THRICE((A * V{1, 2, 3}), column({6, 19, 6}));
  CHECK_THRICE(solve(A, V{6, 19, 6}), column({1, 2, 3}), 1e-12);
}

TEST_CASE("order, duplicates, adjoints and new values hold in packed and fused products") {
  const Repeated of = small_and_large.back();
  const S unsorted = of.from_coo(3, 4, {0, 2, 1, 2, 0, 2}, {0, 0, 1, 1, 2, 3}, {1, -1, 3, 4, 2, 5});
  const S other = of.from_coo(3, 4, {0, 0, 2}, {0, 1, 1}, {10, 20, 30});
  const V four = of.vector({1, 2, 3, 4});
  CHECK_THRICE(unsorted * four, of.entries({7, 6, 27}));
  CHECK_THRICE(S(unsorted + other) * four, of.entries({57, 6, 87}));

  const S summed = of.from_coo(3, 3, {0, 1, 0, 2, 1, 1, 2, 0}, {0, 2, 0, 2, 1, 2, 2, 0},
                               {1, 4, 2, 7, 5, -1, -5, 3});
  const V three = of.vector({1, 2, 3});
  CHECK_THRICE(diagonal(summed), of.entries({6, 5, 2}));
  CHECK_THRICE(summed * three, of.entries({6, 19, 6}));
  CHECK_THRICE(solve(summed, summed * three, {Method::gmres}), of.entries({1, 2, 3}), 1e-8);

  const auto Z =
      of.from_coo<Complex>(2, 3, {0, 0, 1, 1}, {0, 2, 1, 2}, {{1, 2}, {0, 3}, {4, -1}, 2});
  const auto u = of.vector<Complex>({1, {0, 1}});
  CHECK_THRICE(adjoint(Z) * u, of.entries({{1, -2}, {-1, 4}, {0, -1}}));
  CHECK_THRICE(transpose(Z) * u, of.entries({{1, 2}, {1, 4}, {0, 5}}));

  S A = of.matrix({{2, 1}, {1, 3}});
  const V two = of.vector({1, 2});
  CHECK_THRICE(S(A * A) * two + A * two, of.entries({19, 32}));
  A.set_values(of.vector({0, 1, 1, 3}));
  CHECK_THRICE(S(A * A) * two + A * two, of.entries({9, 30}));
}

/// Assigns to a vector that holds `old`, just after a freed block has held it too.
VectorExpr<double> overwrite(const std::vector<double>& old,
                             const std::function<VectorExpr<double>(const V&)>& expression) {
  V target(old);
  static_cast<void>(V(old));
  return target = expression(target);
}

TEST_CASE("a product with no columns or no entries still writes its output") {
  const S E = S::from_coo(3, 0, {}, {}, {});
  const S G = S::from_coo(0, 2, {}, {}, {});
  const S Z = S::from_coo(3, 2, {}, {}, {});
  const V x{1, 2};
  const std::vector<double> nines{9, 9, 9};
  CHECK_THRICE(overwrite(nines, [&](auto) { return E * V(); }), column({0, 0, 0}));
  CHECK_THRICE(overwrite(nines, [&](auto) { return Z * x; }), column({0, 0, 0}));
  CHECK_THRICE(overwrite(nines, [&](auto y) { return Z * x + 2 * y; }), column({18, 18, 18}));
  CHECK_THRICE(E * G, no_entries(3, 2));
  CHECK_THRICE(G * x, column({}));
  CHECK_THRICE(transpose(E), no_entries(0, 3));
}

TEST_CASE("NaN in the old output does not leak into the new one") {
  // Repeated along the diagonal, the matrix is large enough to be packed.
  for (const Index copies : {1, 5000}) {
    CAPTURE(copies);
    const S A = kron(identity<double>(copies),
                     to_sparse<double>(sparse_rows({{0, 0, 0}, {1, 0, 2}, {0, 0, -3}, {0, 0, 0}})));
    const auto tiled = [&](const Reference& tile) {
      return tabulate(copies * tile.rows(), [&](Index i) { return tile.at(i % tile.rows()); });
    };
    const V x = to_vector<double>(tiled(column({1, 2, 3})));
    const V w = to_vector<double>(tiled(column({1, 2, 3, 4})));
    const auto y =
        to_entries<double>(tiled(column({not_a_number, infinity, not_a_number, -infinity})));
    const auto z = to_entries<double>(tiled(column({not_a_number, not_a_number, infinity})));
    CHECK_THRICE(overwrite(y, [&](auto) { return 2 * A * x; }), tiled(column({0, 14, -18, 0})));
    CHECK_THRICE(overwrite(z, [&](auto) { return transpose(A) * w; }), tiled(column({2, 0, -5})));
  }
}

TEST_CASE("adjoint and transpose of a rectangular complex matrix, from CSR and from CSC") {
  using Z = Sparse<Complex>;
  const Vector<Complex> u{1, {0, 1}};
  const Vector<Complex> v{1, {0, 1}, 2};
  for (const Z& A : {Z::from_csr(2, 3, {0, 2, 4}, {0, 2, 1, 2}, {{1, 2}, {0, 3}, {4, -1}, 2}),
                     Z::from_csc(2, 3, {0, 1, 2, 4}, {0, 1, 0, 1}, {{1, 2}, {4, -1}, {0, 3}, 2})}) {
    CHECK_THRICE(adjoint(A) * u, column({{1, -2}, {-1, 4}, {0, -1}}));
    CHECK_THRICE(transpose(A) * u, column({{1, 2}, {1, 4}, {0, 5}}));
    CHECK_THRICE(adjoint(transpose(A)) * v, column({{1, -8}, {3, 4}}));
    CHECK_ERROR(ShapeError, "2 3", adjoint(A) * v);
  }
}

TEST_CASE("the destination may be an operand") {
  const S A = to_sparse<double>(sparse_rows({{0, 1, 2}, {3, 0, 0}, {0, 4, 5}}));
  CHECK_THRICE(overwrite({1, 2, 3}, [&](auto x) { return A * x; }), column({8, 3, 23}));
  CHECK_THRICE(overwrite({1, 2, 3}, [&](auto x) { return x + transpose(A) * x; }),
               column({7, 15, 20}));
  for (int run = 0; run < runs_to_final_form; ++run) {
    S total = to_sparse<double>(fetch(A));
    S square = to_sparse<double>(fetch(A));
    total = total + transpose(total);
    square = square * square;
    CHECK_MATCHES(total, sparse_rows({{0, 4, 2}, {4, 0, 4}, {2, 4, 10}}));
    CHECK_MATCHES(square, sparse_rows({{3, 8, 10}, {0, 3, 6}, {12, 20, 25}}));
  }
}

TEST_CASE("the destination may be an operand of a packed product") {
  const Triplets a = dirichlet_poisson(150);
  const S A = to_sparse<double>(a);
  Reference expected = tabulate(a.rows, [](Index i) { return static_cast<double>(i % 7); });
  V x = to_vector<double>(expected);
  for (int run = 0; run < 2 * runs_to_final_form; ++run) {
    x = x + A * x;
    expected = expected + a * expected;
  }
  CHECK_MATCHES(x, expected);
}

TEST_CASE("dense operands and results may be in either order, or part of a taller matrix") {
  const S L = to_sparse<double>(sparse_rows({{2, 0, 0}, {1, 3, 0}, {0, -1, 4}}));
  const D padded = D::from_columns(4, 2, {1, 3, 5, not_a_number, 2, 4, 6, not_a_number});
  for (const D& X : {D::from_rows(3, 2, {1, 2, 3, 4, 5, 6}),
                     D::from_columns(3, 2, {1, 3, 5, 2, 4, 6}), D(slice(padded, {0, 3}, {0, 2}))}) {
    const D C = L * X;
    CHECK(C.to_host() == std::vector<double>{2, 10, 17, 4, 14, 20});
    CHECK(C.to_host(Order::row_major) == std::vector<double>{2, 4, 10, 14, 17, 20});
    CHECK_MATCHES(solve(L, C), dense_rows({{1, 2}, {3, 4}, {5, 6}}), 1e-12);
  }
}

TEST_CASE("a dense operand may have more columns than a launch grid has blocks") {
  constexpr Index width = 1'100'000;
  std::vector<double> entries(2 * width, 1);
  std::vector<double> expected(2 * width);
  for (Index j = 0; j < width; ++j) {
    const auto lower = static_cast<double>(j % 7);
    entries[2 * j + 1] = lower;
    expected[2 * j] = 1 + 2 * lower;
    expected[2 * j + 1] = 3 * lower;
  }
  const S A = to_sparse<double>(sparse_rows({{1, 2}, {0, 3}}));
  const D B = D::from_columns(2, width, entries);
  const D Bt = D::from_rows(width, 2, entries);
  // In brackets, so that a failure does not print the entries.
  CHECK(((A * B).to_host() == expected));
  CHECK(((Bt * transpose(A)).to_host(Order::row_major) == expected));
  CHECK_MATCHES(sum(A * transpose(Bt)), 17'599'985);
}

TEST_CASE("indices beyond 32 bits do not wrap") {
  const S A = S::from_coo(1, 70'000, {0, 0}, {0, 69'999}, {1, 2});
  const S B = S::from_coo(1, 70'000, {0}, {69'998}, {3});
  const Triplets expected{1, 4'900'000'000, {0, 0}, {69'998, 4'899'999'998}, {3, 6}};
  CHECK_MATCHES(fetch_triplets(kron(A, B)), expected);
  CHECK_MATCHES(fetch_triplets(to_sparse<double>(expected)), expected);
  CHECK_MATCHES(slice(kron(A, B), {0, 1}, {4'899'999'997, 4'900'000'000}),
                sparse_rows({{0, 6, 0}}));

  const S very_wide = S::zeros(1, Index{1} << 40);
  CHECK_ERROR(Error, "overflow", kron(very_wide, very_wide));
}

TEST_CASE("diagonals of rectangular and empty matrices, at any offset") {
  const S A = to_sparse<double>(sparse_rows({{1, 0, 2, 7}, {3, 0, 0, 4}}));
  CHECK_MATCHES(diagonal(A), column({1, 0}));
  CHECK_MATCHES(diagonal(A, 1), column({0, 0}));
  CHECK_MATCHES(diagonal(A, 2), column({2, 4}));
  CHECK_MATCHES(diagonal(A, 3), column({7}));
  CHECK_MATCHES(diagonal(A, -1), column({3}));
  CHECK_MATCHES(diagonal(transpose(A), -2), column({2, 4}));
  CHECK_MATCHES(diagonal(S()), column({}));
  using Limits = std::numeric_limits<Index>;
  for (const Index outside : {Index{4}, Index{-2}, Limits::max(), Limits::min()}) {
    CAPTURE(outside);
    CHECK_MATCHES(diagonal(A, outside), column({}));
    CHECK_MATCHES(tril(A, outside), tril(fetch(A), outside));
  }
}

TEST_CASE("a slice keeps its step, and an empty one keeps its width") {
  const S A = to_sparse<double>(
      sparse_rows({{1, 0, 2, 0, 3}, {0, 4, 0, 5, 0}, {6, 0, 0, 0, 7}, {0, 8, 9, 0, 0}}));
  CHECK_MATCHES(slice(A, {0, 4, 2}, {0, 5, 2}), sparse_rows({{1, 2, 3}, {6, 0, 7}}));
  CHECK_MATCHES(slice(A, {1, 4}, {1, 3}), sparse_rows({{4, 0}, {0, 0}, {8, 9}}));
  CHECK_MATCHES(slice(transpose(A), {1, 3}, {1, 4}), sparse_rows({{4, 0, 8}, {0, 0, 9}}));
  CHECK_MATCHES(slice(A, {2, 2}, {0, 5}), no_entries(0, 5));
}

TEST_CASE("empty factors, layouts, diagonals, slices and aliasing hold at a large size") {
  constexpr Index side = 71;
  const Triplets a = dirichlet_poisson(side);
  const Index n = a.rows;
  const S A = to_sparse<double>(a);
  const Reference x = tabulate(n, [](Index i) { return static_cast<double>(i % 7); });
  const V v = to_vector<double>(x);
  CHECK_THRICE(S::zeros(n, 0) * V() + v, x);
  CHECK_THRICE(S(S::zeros(n, 0) * S::zeros(0, n)) * v + A * v, a * x);

  const D by_columns = hstack(v, -v);
  const D by_rows = D::from_rows(n, 2, by_columns.to_host(Order::row_major));
  CHECK_THRICE(A * by_rows, hstack(a * x, -(a * x)));
  CHECK_THRICE(diagonal(A, -side), tabulate(n - side, [](Index) { return -1.0; }));
  CHECK_THRICE(S(slice(A, {1, n, 3}, {0, n})) * v, slice(a * x, {1, n, 3}));

  for (int run = 0; run < runs_to_final_form; ++run) {
    S total = to_sparse<double>(a);
    S square = to_sparse<double>(a);
    total = total + transpose(total);
    square = square * square;
    CHECK_MATCHES(total * v, a * x + a * x);
    CHECK_MATCHES(square * v, a * (a * x));
  }
}

TEST_CASE("a cached product does not outlive the values that it was made from") {
  S A = to_sparse<double>(sparse_rows({{2, 1}, {1, 3}}));
  CHECK_THRICE(A * A, sparse_rows({{5, 5}, {5, 10}}));
  A.set_values({0, 1, 1, 3});
  CHECK_THRICE(A * A, sparse_rows({{1, 3}, {3, 10}}));
}

}  // namespace
}  // namespace lazysparse::test
