// Values behave as values, and expressions run when they are asked to, once.
#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using D = Dense<double>;
using V = Vector<double>;

TEST_CASE("changing a value changes neither its copies nor earlier expressions") {
  const Reference a = sparse_rows({{0, 2}, {3, 5}});
  for (int run = 0; run < runs_to_final_form; ++run) {
    S A = to_sparse<double>(a);
    V x{1, 2};
    D X = D::from_rows(2, 2, {1, 2, 3, 4});
    Scalar<double> s = sum(x);
    const auto earlier = s * (A * x) + col(X, 0);
    const std::tuple copies{A, x, X, s};

    A.set_values({7, 8, 9});
    x += x;
    X = with_col(X, 0, x);
    s *= s;

    CHECK_MATCHES(earlier, column({13, 42}));
    CHECK_MATCHES(std::get<0>(copies), a);
    CHECK_MATCHES(std::get<1>(copies), column({1, 2}));
    CHECK_MATCHES(std::get<2>(copies), dense_rows({{1, 2}, {3, 4}}));
    CHECK_MATCHES(std::get<3>(copies), 3);
    CHECK_MATCHES(s * (A * x) + col(X, 0), column({254, 472}));
  }
}

TEST_CASE("results of one plan do not share memory from run to run") {
  const S A = to_sparse<double>(sparse_rows({{1, 1}, {0, 1}}));
  std::vector<V> history{V{0, 1}};
  std::vector<S> multiples;
  for (int k = 1; k < 8; ++k) {
    history.emplace_back(A * history.back());
    multiples.emplace_back(k * A);
  }
  for (int k = 1; k < 8; ++k) {
    CHECK_MATCHES(history[k], column({static_cast<double>(k), 1}));
    CHECK_MATCHES(multiples[k - 1], k * fetch(A));
  }
}

TEST_CASE("a value that merely renames an operand is still a value of its own") {
  const V x{1, 2};
  V same = identity<double>(2) * x;
  same *= 2;
  const S A = diag(x);
  S twice_transposed = transpose(transpose(A));
  twice_transposed.set_values({5, 6});
  V stored = values(A);
  stored *= 2;
  CHECK_MATCHES(x, column({1, 2}));
  CHECK_MATCHES(A, diag(column({1, 2})));
  CHECK_MATCHES(twice_transposed * (same + stored), column({20, 48}));
}

TEST_CASE("a value holds its own copy of the host's arrays") {
  std::vector<double> entries{1, 2};
  std::vector<int> indices{1, 0};
  const V x(entries);
  const S A = S::from_coo(2, 2, indices, {0, 1}, entries);
  const Indices order(indices);
  entries = {9, 9};
  indices = {0, 0};
  CHECK_MATCHES(gather(A * x, order), column({1, 4}));
}

TEST_CASE("an expression keeps its operands alive") {
  const auto make = [] { return 2 * (S::from_coo(2, 2, {0, 1}, {1, 0}, {1, 3}) * V{1, 2}); };
  const auto first = make();
  const V in_recycled_memory{8, 9};
  CHECK_MATCHES(first + in_recycled_memory, column({12, 15}));
}

TEST_CASE("a value that was moved from is still valid") {
  V x{1, 2};
  const V y = std::move(x);
  CHECK_MATCHES(x + y, column({2, 4}));  // NOLINT(bugprone-use-after-move): under test
}

TEST_CASE_FIXTURE(InFreshContext, "an expression runs when assigned, and only once") {
  const S A = to_sparse<double>(sparse_rows({{1, 2}, {0, 3}}));
  SparseExpr<double> square;
  const Statistics writing = counts_of([&] { square = A * A; });
  CHECK(writing.plans_built + writing.symbolic_runs + writing.numeric_runs == 0);
  CHECK(writing.bytes_in_use == 0);

  S value;
  CHECK(counts_of([&] { value = square; }).symbolic_runs > 0);
  Context::current().clear_caches();
  const Statistics again = counts_of([&] { value = square; });
  CHECK(again.plans_built + again.symbolic_runs + again.numeric_runs == 0);
  CHECK_MATCHES(value, sparse_rows({{1, 8}, {0, 9}}));
}

TEST_CASE_FIXTURE(InFreshContext, "an expression that has run lets go of its operands") {
  const Index size = 100'000;
  const auto total = sum(V(std::vector<double>(size, 2)));
  const Statistics running = counts_of([&] { CHECK_MATCHES(total, 2.0 * size); });
  CHECK(running.bytes_in_use < -size * Index{sizeof(double)} / 2);
}

TEST_CASE_FIXTURE(InFreshContext, "eval gives outputs of every rank from one plan") {
  const Reference a = sparse_rows({{1, 2, 0}, {0, 3, 4}});
  const Reference u = column({1, -1, 2});
  for (int run = 0; run < runs_to_final_form; ++run) {
    const S A = to_sparse<double>(a);
    const V x = to_vector<double>(u);
    const auto y = A * x;
    std::tuple<V, Scalar<double>, S, D, Vector<bool>> outputs;
    const Statistics counts =
        counts_of([&] { outputs = eval(y, dot(y, y), transpose(A) * A, hstack(y, -y), y > 0); });
    CHECK(counts.plans_built <= 1);
    CHECK_MATCHES(std::get<0>(outputs), a * u);
    CHECK_MATCHES(std::get<1>(outputs), dot(a * u, a * u));
    CHECK_MATCHES(std::get<2>(outputs), transpose(a) * a);
    CHECK_MATCHES(std::get<3>(outputs), hstack(a * u, -(a * u)));
    CHECK(std::get<4>(outputs).to_host() == std::vector{false, true});
  }
}

TEST_CASE("eval takes values, repeated outputs and outputs that are equal") {
  const V x{1, 2};
  const auto doubled = 2 * x;
  auto [operand, first, repeated, equal] = eval(x, doubled, doubled, 2 * x);
  first += operand;
  CHECK_MATCHES(first, column({3, 6}));
  CHECK_MATCHES(repeated, column({2, 4}));
  CHECK_MATCHES(equal, column({2, 4}));
}

TEST_CASE("if one output of eval fails, the others can still be had") {
  const V x{1, 2};
  const auto fine = 2 * x;
  const auto impossible = solve(S::zeros(2, 2), fine);
  CHECK_ERROR(SolveError, "", eval(fine, impossible));
  CHECK_MATCHES(fine, column({2, 4}));
  CHECK_ERROR(SolveError, "", eval(impossible));
}

}  // namespace
}  // namespace lazysparse::test
