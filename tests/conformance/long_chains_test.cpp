// Graphs far deeper than the stack would allow a recursive walk.
#include "tests/conformance/checks.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

constexpr int length = 100'000;

template <class Expr>
Expr chain(int links, Expr start, const std::function<Expr(const Expr&, int)>& link) {
  for (int k = 0; k < links; ++k) start = link(start, k);
  return start;
}

TEST_CASE("a chain of 100,000 vector operations runs") {
  const V x{1, 2, 3};
  const auto total = chain<VectorExpr<double>>(length, x, [&](auto e, int) { return e + x; });
  CHECK_MATCHES(total, (length + 1) * fetch(x));
}

TEST_CASE("a chain of 100,000 scalar operations runs, each with a number of its own") {
  const auto total =
      chain<ScalarExpr<double>>(length, sum(V{0}), [](auto e, int k) { return k + e; });
  CHECK_MATCHES(total, length * (length - 1.0) / 2);
}

TEST_CASE("a long chain of products runs") {
  const S cycle = to_sparse<double>(sparse_rows({{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}));
  const auto turned =
      chain<VectorExpr<double>>(10'000, V{1, 2, 3}, [&](auto e, int) { return cycle * e; });
  CHECK_MATCHES(turned, column({2, 3, 1}));
}

TEST_CASE("a long sparse sum runs, alone and in a product") {
  const int terms = 10'000;
  const Index size = 5;
  std::vector<S> parts;
  Reference expected = no_entries(size, size);
  for (Index i = 0; i < size; ++i) {
    parts.push_back(S::from_coo(size, size, {i}, {2 * i % size}, {1}));
    expected.set(i, 2 * i % size, static_cast<double>(terms) / size);
  }
  const auto total = [&] {
    return chain<SparseExpr<double>>(terms, S::zeros(size, size),
                                     [&](auto e, int k) { return e + parts[k % size]; });
  };
  const V x{1, 2, 3, 4, 5};
  CHECK_MATCHES(total(), expected);
  CHECK_MATCHES(transpose(total()) * x, transpose(expected) * fetch(x));
}

TEST_CASE("shared nodes are visited once, not once for each path to them") {
  const auto twice = [](auto e, int) { return e + e; };
  const V x{1, 2};
  const S A = to_sparse<double>(sparse_rows({{1, 2}, {0, 3}}));
  CHECK_MATCHES(chain<VectorExpr<double>>(100, x, twice), 0x1p100 * fetch(x));
  CHECK_MATCHES(transpose(chain<SparseExpr<double>>(100, A, twice)) * x,
                0x1p100 * transpose(fetch(A)) * fetch(x));
  CHECK_FALSE(explain(chain<VectorExpr<double>>(100, x, twice)).text().empty());
}

TEST_CASE("a chain that never runs is destroyed, and gives back its operand") {
  const Index bytes_before = Context::current().statistics().bytes_in_use;
  CHECK(chain<SparseExpr<double>>(length, diag(V{1, 2}), [](auto e, int) {
          return transpose(e) + e;
        }).rows() == 2);
  CHECK(Context::current().statistics().bytes_in_use <= bytes_before);
}

TEST_CASE("long chains of loops, and of changes to stored values, are built link by link") {
  const auto A = Sparse<double>::from_coo(2, 2, {0, 1}, {1, 0}, {1, 1});
  SparseExpr<double> stepped = A * A;
  for (int k = 0; k < 20'000; ++k) stepped = with_values(stepped, values(stepped) + 1);
  CHECK(sum(stepped).value() == 2 * 20'001);

  SparseExpr<double> looped = A;
  for (int k = 0; k < 3000; ++k) looped = repeat(1, looped, [&](auto M) { return M + A; });
  CHECK(sum(looped).value() == 2 * 3001);
}

}  // namespace
}  // namespace lazysparse::test
