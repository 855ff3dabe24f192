#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

const auto damped_product = [](const auto& A, const auto& x, const auto& s) {
  return transpose(A) * A * x + s * x;
};

TEST_CASE_TEMPLATE("a compiled function follows new values and scalars", T, ALL_TYPES) {
  Generator random(13, is_complex<T>);
  Reference a = random.sparse(9, 6);
  Sparse<T> A = to_sparse<T>(a);
  const auto function = compile(damped_product, A, Vector<T>::zeros(6), 1.0);
  for (const double s : {2, 0, -1, 1, 3}) {
    CAPTURE(s);
    a = random.refill(a);
    A.set_values(to_entries<T>(a));
    const Reference u = random.vector(6);
    CHECK_MATCHES(function(A, to_vector<T>(u), s), damped_product(a, u, s));
  }
}

TEST_CASE("a compiled function is traced once for each shape, whatever the pattern") {
  Generator random(14, false);
  int traces = 0;
  const auto function = compile(
      [&](auto A, auto s) {
        ++traces;
        return transpose(A) * A + s * identity<double>(A.cols());
      },
      S::zeros(7, 5), 1.0);
  for (const Index cols : {5, 5, 5, 3, 0, 5, 3}) {
    const Reference a = random.sparse(7, cols);
    CHECK_MATCHES(function(to_sparse<double>(a), 2),
                  transpose(a) * a + diag(tabulate(cols, [](Index /*i*/) { return 2.0; })));
  }
  CHECK(traces == 3 + 2);  // each later shape also has the captures checked
}

TEST_CASE("what the examples happen to be is not built into the function") {
  const V x{1, 2};
  const auto difference = compile([](auto a, auto b) { return a - b; }, x, x);
  CHECK_MATCHES(difference(x, x), column({0, 0}));
  CHECK_MATCHES(difference(x, V{5, 5}), column({-4, -3}));

  const auto transposed_product =
      compile([](auto A, auto y) { return transpose(A) * y; }, identity<double>(2), x);
  for (const Reference& a : {sparse_rows({{1, 2}, {2, 1}}), sparse_rows({{1, 2}, {3, 1}})}) {
    CHECK_THRICE(transposed_product(to_sparse<double>(a), x), transpose(a) * fetch(x));
  }
}

TEST_CASE("a function of stored values follows their number") {
  const auto squared =
      compile([](auto A) { return with_values(A, hadamard(values(A), values(A))); },
              to_sparse<double>(sparse_rows({{1, 0}, {0, 1}})));
  for (const Reference& a : {sparse_rows({{2, 0}, {0, 3}}), sparse_rows({{0, 2}, {3, 0}}),
                             sparse_rows({{1, 2}, {3, 0}}), no_entries(2, 2)}) {
    CHECK_MATCHES(squared(to_sparse<double>(a)), hadamard(a, a));
  }
}

TEST_CASE("a compiled function assembles a captured matrix, or one that it is given") {
  const S A = S::from_coo(2, 2, {1, 0, 1}, {0, 1, 0}, {0, 0, 0});
  const S B = S::from_coo(2, 2, {0, 0, 1}, {1, 1, 0}, {0, 0, 0});
  const V entries{1, 2, 4};
  const auto fill_a = compile([=](auto v) { return assemble(A, v); }, entries);
  CHECK_THRICE(fill_a(entries), sparse_rows({{0, 2}, {5, 0}}));

  const auto fill = compile([](auto M, auto v) { return assemble(M, v); }, A, entries);
  CHECK_MATCHES(fill(A, entries), sparse_rows({{0, 2}, {5, 0}}));
  CHECK_MATCHES(fill(B, entries), sparse_rows({{0, 3}, {4, 0}}));
}

TEST_CASE("a compiled function takes expressions and integers, and gives a tuple") {
  const auto X = Dense<double>::from_rows(2, 2, {1, 2, 3, 4});
  const auto function = compile(
      [](auto M, auto j, auto s) {
        const V picked = col(M, j);
        return std::tuple{picked, s * sum(picked), M, diag(picked)};
      },
      X, 0, trace(X));
  for (Index run = 0; run < runs_to_final_form; ++run) {
    const Reference expected = col(2 * fetch(X), run % 2);
    const auto [picked, total, same, diagonal_matrix] = function(2 * X, run % 2, trace(X));
    CHECK_MATCHES(picked, expected);
    CHECK_MATCHES(total, 5 * sum(expected));
    CHECK_MATCHES(same, 2 * fetch(X));
    CHECK_MATCHES(diagonal_matrix, diag(expected));
  }
}

TEST_CASE("compiled functions and loops nest either way") {
  const V x{1, 2};
  const auto scale = compile([](auto y, auto s) { return s * y; }, x, 1.0);
  const auto twice = compile([&](auto y, auto s) { return scale(scale(y, s), s + 1); }, x, 1.0);
  const auto power = compile(
      [&](auto y, auto s) { return repeat(3, y, [&](auto z) { return scale(z, s); }); }, x, 1.0);
  for (const double s : {2, 3, 4}) {
    CHECK_MATCHES(twice(x, s), s * (s + 1) * fetch(x));
    CHECK_MATCHES(power(x, s), s * s * s * fetch(x));
  }
  CHECK_MATCHES(twice(V{1, 2, 3}, 2), column({6, 12, 18}));
  CHECK_MATCHES(repeat(2, x, [&](auto y) { return twice(y, 1); }), column({4, 8}));
}

TEST_CASE("stored, lazy and repeated arguments may take turns") {
  const Vector<double> u{1, 2};
  const Vector<double> v{5, 7};
  const auto difference = compile([](auto a, auto b) { return 2 * a - b; }, u, v);
  for (int run = 0; run < runs_to_final_form; ++run) {
    CHECK_MATCHES(difference(u, v), column({-3, -3}));
    CHECK_MATCHES(difference(v, v), column({5, 7}));
    CHECK_MATCHES(difference(u + v, u), column({11, 16}));
    CHECK_MATCHES(difference(v, u.to(fresh_context())), column({9, 12}));
  }
}

TEST_CASE("captures are snapshots") {
  V offset{10, 20};
  double factor = 2;
  const auto function = compile([&](auto x) { return factor * x + offset; }, V::zeros(2));
  offset = V{0, 0};
  factor = 0;
  CHECK_THRICE(function(V{1, 2}), column({12, 24}));
}

TEST_CASE("a compiled function is an ordinary object, and may take its own result") {
  Compiled<V(V, double)> member;
  V x{1, 2};
  CHECK_ERROR(InputError, "empty", member(x, 2));
  member = compile([](auto y, auto s) { return s * y; }, x, 1.0);
  const auto copy = member;
  member = {};
  for (int k = 0; k < 4; ++k) x = copy(x, 2);
  CHECK_MATCHES(x, column({16, 32}));
}

TEST_CASE("a compiled function is still usable after a refusal") {
  const S A = to_sparse<double>(sparse_rows({{2, 1}, {1, 3}}));
  V x{4, 7};
  const auto solver = compile([](auto M, auto b) { return solve(M, b); }, A, x);
  CHECK_ERROR(ShapeError, "2 3", x = solver(A, V::zeros(3)));
  CHECK_ERROR(SolveError, "", x = solver(0 * A, x));
  CHECK_MATCHES(solver(A, x), column({1, 2}), 1e-9);
  CHECK_ERROR(InputError, "", compile([](auto y) { return sum(y).value() * y; }, x));
}

TEST_CASE_FIXTURE(InFreshContext, "a compiled function does not keep its arguments") {
  const Index size = 100'000;
  const auto large = [] { return V(std::vector<double>(size, 1)); };
  Compiled<Scalar<double>(V)> total;
  const Statistics counts = counts_of([&] {
    total = compile([](auto x) { return sum(x); }, large());
    CHECK_THRICE(total(large()), size);
  });
  CHECK(counts.bytes_in_use < size * Index{sizeof(double)} / 2);
}

TEST_CASE("captures are snapshots for a new shape too, or the call is refused") {
  V weights{10, 20};
  Scalar<double> shift(1);
  double factor = 2;
  const auto function =
      compile([&](auto x) { return factor * x + sum(weights) + shift; }, V::zeros(2));
  const auto mean =
      compile([&](auto x) { return (factor / static_cast<double>(x.size())) * x; }, V::zeros(2));
  weights = V{0, 0};
  shift = 7;
  factor = 5;
  CHECK_MATCHES(function(V{1, 2, 3}), column({33, 35, 37}));
  CHECK_ERROR(InputError, "captured changed", mean(V{1, 2, 3}));
  CHECK_MATCHES(mean(V{1, 2}), column({1, 2}));
}

TEST_CASE("a captured count that has changed does not reach a new shape") {
  Index count = 2;
  const auto function =
      compile([&](auto x) { return repeat(count, x, [](auto y) { return y + y; }); }, V{1});
  count = 5;
  CHECK_ERROR(InputError, "captured changed", function(V{1, 2}));
  CHECK_MATCHES(function(V{1}), column({4}));
}

TEST_CASE("captured indices are put back only where they pass the checks of a new shape") {
  Indices ends{0, 3};
  Indices near{0, 1};
  Indices order{0, 0};
  const V example = V::zeros(4);
  const auto pick_ends = compile([&](auto x) { return gather(x, ends); }, example);
  const auto add_to_ends = compile([&](auto x) { return scatter_add(x, ends, V{1, 1}); }, example);
  const auto pick_near = compile([&](auto x) { return gather(x, near); }, example);
  const auto reorder = compile(
      [&](auto x) { return x.size() == 2 ? permute(x, order) : gather(x, order); }, example);
  ends = near = Indices{0, 2};
  order = Indices{1, 0};
  CHECK_ERROR(InputError, "captured changed", pick_ends(V{7, 8, 9}));
  CHECK_ERROR(InputError, "captured changed", add_to_ends(V{7, 8, 9}));
  CHECK_ERROR(InputError, "captured changed", reorder(V{7, 8}));
  CHECK_MATCHES(pick_near(V{7, 8, 9}), column({7, 8}));
}

TEST_CASE("a captured matrix is put back only where a new shape has counted the same entries") {
  S A = to_sparse<double>(sparse_rows({{1, 0}, {2, 3}}));
  S B = A;
  const auto leading_rows_of = [](const S& M) {
    return compile([&M](auto x) { return values(slice(M, {0, x.size()}, {0, 2})); }, V{0});
  };
  const auto of_a = leading_rows_of(A);
  const auto of_b = leading_rows_of(B);
  A = to_sparse<double>(sparse_rows({{1, 0}, {0, 3}}));
  B.set_values(V{4, 5, 6});
  CHECK_ERROR(InputError, "captured changed", of_a(V{0, 0}));
  CHECK_MATCHES(of_b(V{0, 0}), column({1, 2, 3}));
}

TEST_CASE("a changed capture is refused where its first value cannot be put back") {
  bool forward = true;
  double total = 6;
  S M = to_sparse<double>(sparse_rows({{1, 0}, {2, 3}}));
  const auto difference =
      compile([&](auto a, auto b) { return forward ? a - b : b - a; }, V{0}, V{0});
  const auto share =
      compile([&](auto x) { return (total / static_cast<double>(x.size())) * x; }, V{0, 0});
  const auto mean = compile(
      [&](auto x) {
        const auto top = slice(M, {0, x.size()}, {0, 2});
        return sum(top) / static_cast<double>(top.nnz());
      },
      V{0});
  forward = false;
  total = 0;
  M = to_sparse<double>(sparse_rows({{1, 0}, {0, 3}}));
  CHECK_ERROR(InputError, "captured changed", difference(V{5, 5}, V{1, 1}));
  CHECK_ERROR(InputError, "captured changed", share(V{1, 1, 1}));
  CHECK_ERROR(InputError, "captured changed", mean(V{0, 0}));
}

TEST_CASE("a new shape may choose another capture") {
  const V a{1, 1};
  const VectorExpr<double> b = 2 * V{50, 50};
  const auto function =
      compile([a, b](auto x) { return x.size() == 1 ? sum(a) * x : sum(b) * x; }, V{1});
  static_cast<void>(eval(b));
  CHECK_MATCHES(function(V{1, 1}), column({200, 200}));
}

TEST_CASE("a compiled function refuses a column number out of range") {
  const auto X = Dense<double>::from_rows(1, 3, {1, 2, 3});
  const auto pick = compile([](auto M, auto j) { return col(M, j); }, X, 0);
  CHECK_ERROR(InputError, "col 7", pick(X, 7));
}

}  // namespace
}  // namespace lazysparse::test
