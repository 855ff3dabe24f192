// When views are read, what is kept between runs, and what they refuse.
#include <algorithm>

#include "tests/conformance/caller_memory.hpp"
#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"

namespace lazysparse::test {
namespace {

/// [[2, 1], [1, 3]] and [4, 7] in the caller's arrays.
struct CallersSystem : InFreshContext {
  std::vector<double> entries{2, 1, 1, 3};
  std::vector<double> rhs{4, 7};
  SparseView<double> A = SparseView<double>::from_csr(2, 2, {0, 2, 4}, {0, 1, 0, 1}, entries);
  VectorView<double> b{rhs};

  void zero_first_entry() {
    entries[0] = 0;
    A.changed();
  }
};

TEST_CASE_FIXTURE(CallersSystem, "an expression over views runs afresh, with its factors") {
  const auto x = solve(A, b, {.method = Method::lu});
  const auto square = A * A;
  CHECK_MATCHES(x, column({1, 2}), 1e-12);
  CHECK_MATCHES(square, sparse_rows({{5, 5}, {5, 10}}));
  zero_first_entry();
  CHECK_MATCHES(x, column({-5, 4}), 1e-12);
  CHECK_MATCHES(square, sparse_rows({{1, 3}, {3, 10}}));
  rhs[1] = 12;
  CHECK_MATCHES(x, column({0, 4}), 1e-12);
  CHECK_MATCHES(try_solve(A, b).x, column({0, 4}), 1e-12);
}

TEST_CASE_FIXTURE(CallersSystem, "a value never shares the memory of a view") {
  const Sparse<double> copy = A;
  const Sparse<double> twice_transposed = transpose(transpose(A));
  const Sparse<double> rebuilt = with_values(copy, values(A));
  const auto [stored, same, unmoved] = eval(values(A), b, repeat(0, b, [](auto y) { return -y; }));
  const Vector<double> elsewhere = b.to(fresh_context());
  const Factorization<double> F = factorize(A);
  std::ranges::fill(entries, not_a_number);
  std::ranges::fill(rhs, not_a_number);
  A.changed();
  Context::current().clear_caches();
  for (const Sparse<double>& M : {copy, twice_transposed, rebuilt}) {
    CHECK_MATCHES(M, sparse_rows({{2, 1}, {1, 3}}));
  }
  CHECK_MATCHES(stored, column({2, 1, 1, 3}));
  for (const Vector<double>& v : {same, unmoved, elsewhere}) CHECK_MATCHES(v, column({4, 7}));
  CHECK_MATCHES(solve(F, same), column({1, 2}), 1e-12);
}

TEST_CASE_FIXTURE(CallersSystem, "loops, compiled functions and operators read views as they run") {
  const auto [power, count] = iterate(
      std::tuple{b, 0.0}, [](auto, auto k) { return k < 2; },
      [&](auto y, auto k) {
        return std::tuple{A * y, k + 1};
      });
  const auto passed = compile([](auto M, auto y) { return M * y; }, A, b);
  const auto captured = compile([&](auto s) { return s * (A * b); }, 1.0);
  const auto op = linear_operator<double>(2, 2, [&](auto y) { return A * y; });
  CHECK_MATCHES(power, column({55, 90}));
  CHECK_MATCHES(passed(A, b), column({15, 25}));
  CHECK_MATCHES(captured(2), column({30, 50}));
  CHECK_MATCHES(solve(op, b), column({1, 2}), 1e-9);
  zero_first_entry();
  CHECK_MATCHES(count, 2);
  CHECK_MATCHES(power, column({25, 82}));
  CHECK_MATCHES(passed(A, b), column({7, 25}));
  CHECK_MATCHES(captured(2), column({14, 50}));
  CHECK_MATCHES(solve(op, b), column({-5, 4}), 1e-9);
}

TEST_CASE_FIXTURE(CallersSystem, "work on a sparse view is kept until it changes") {
  const auto round = [&] { b.assign(solve(A, Vector<double>{4, 7}, {.method = Method::lu})); };
  const Statistics unchanged = steady_counts_of(round);
  CHECK(unchanged.numeric_runs == 0);
  CHECK(unchanged.device_allocations == 0);
  const Statistics changing = steady_counts_of([&] {
    entries[0] += 1;
    A.changed();
    round();
  });
  CHECK(changing.numeric_runs > 0);
  CHECK(changing.symbolic_runs == 0);
  CHECK(changing.plans_built == 0);
  CHECK(rhs[0] == doctest::Approx(5.0 / 35));
}

TEST_CASE_FIXTURE(InFreshContext, "a view is read where it is, or else the plan shows the copy") {
  constexpr std::size_t size = 100'000;
  const Memory own = memories().back();
  CallerArray entries(std::vector<double>(size, 1), own);
  const auto x = VectorView<double>(entries.span(), {.memory = own}).named("x");
  CHECK(counts_of([&] { CHECK(sum(x).value() == size); }).peak_bytes < size * sizeof(double) / 2);
  CHECK(explain(sum(x)).text().find("copied") == std::string::npos);

  const auto X = DenseView<double>::from_columns(2, 2, entries.span(),
                                                 {.memory = own, .leading_dimension = 3});
  CHECK_VERDICT("gaps", mentions(explain(2 * X.named("X")).text(), "view X copied gaps"));
  CHECK_VERDICT("in a profile", mentions(profile(2 * X).text(), "view copied gaps"));
  std::vector<double> on_host(3);
  const Explanation for_gpu = explain(sum(VectorView<double>(on_host)), {.target = Device::cuda});
  CHECK_VERDICT("host", mentions(for_gpu.text(), "copied host"));
  const VectorView<double> foreign(on_host, {.context = fresh_context()});
  CHECK_VERDICT("context", mentions(explain(sum(x) * foreign).text(), "copied another context"));
  if (own == Memory::host) return;
  const VectorView<double> shifted(entries.span().subspan(1), {.memory = own});
  CHECK_VERDICT("alignment", mentions(explain(sum(shifted)).text(), "copied aligned"));
}

TEST_CASE_FIXTURE(CallersSystem, "a view by columns keeps its order through a compiled function") {
  auto by_columns = SparseView<double>::from_csc(2, 2, {0, 2, 4}, {0, 1, 0, 1}, entries);
  Sparse<double> result = compile([&](auto) { return by_columns; }, 0.0)(0.0);
  result.set_values(Vector<double>{1, 2, 3, 4});
  CHECK_MATCHES(result, sparse_rows({{1, 3}, {2, 4}}));
}

TEST_CASE_FIXTURE(CallersSystem, "a pattern that follows a view's values is never taken as fixed") {
  const auto nonzero = sparse(DenseView<double>::from_columns(2, 2, entries));
  CHECK(nonzero.nnz() == 4);
  zero_first_entry();
  CHECK(nonzero.nnz() == 3);
  CHECK_MATCHES(nonzero, sparse_rows({{0, 1}, {1, 3}}));
  CHECK_ERROR(InputError, "pattern view masked", values(2 * nonzero));
  CHECK_ERROR(InputError, "pattern view masked", with_values(nonzero, values(A)));
  CHECK_MATCHES(values(masked(nonzero, A)), column({0, 1, 1, 3}));
  const auto total = compile([](auto M) { return sum(values(M)); }, nonzero);
  CHECK_MATCHES(total(nonzero), 5);
  CHECK_ERROR(InputError, "pattern view", repeat(1, b, [&](auto y) { return total(nonzero) * y; }));
}

TEST_CASE_FIXTURE(CallersSystem, "factors keep a copy of the views in their options") {
  std::vector<double> constants{1, 1};
  const auto F = factorize(to_sparse<double>(sparse_rows({{1, -1}, {-1, 1}})),
                           {.null_space = VectorView<double>(constants)});
  constants[1] = 0;
  CHECK_MATCHES(solve(F, Vector<double>{2, -2}), column({1, -1}), 1e-9);
}

TEST_CASE_FIXTURE(CallersSystem, "tracing again keeps the memory that a captured view had") {
  const auto scale = compile([&](auto y) { return (sum(A) + sum(b)) * y; }, Vector<double>{1});
  const auto own_view =
      compile([&](auto y) { return sum(VectorView<double>(rhs)) * y; }, Vector<double>{1});
  std::vector<double> other{100, 100, 100, 100};
  A = SparseView<double>::from_csr(2, 2, {0, 2, 4}, {0, 1, 0, 1}, other);
  b = VectorView<double>(std::span(other).first(2));
  rhs[0] = 6;
  CHECK_MATCHES(scale(Vector<double>{1, 2}), column({20, 40}));
  CHECK_MATCHES(own_view(Vector<double>{1, 2}), column({13, 26}));
}

TEST_CASE_FIXTURE(CallersSystem, "a result on the view's own pattern needs no pattern work") {
  const ContextScope scope(fresh_context());
  std::vector<double> numbers{1, 2, 3};
  const auto by_rows = SparseView<double>::from_csr(2, 2, {0, 2, 3}, {0, 1, 1}, numbers);
  const auto by_columns = SparseView<double>::from_csc(2, 2, {0, 1, 3}, {0, 0, 1}, numbers);
  const std::int64_t before = Context::current().statistics().symbolic_runs;
  by_rows.assign(2 * by_rows);
  by_columns.assign(3 * by_columns);
  CHECK(Context::current().statistics().symbolic_runs == before);
  CHECK(numbers == std::vector<double>{6, 12, 18});
}

TEST_CASE_FIXTURE(CallersSystem, "an assignment that fails leaves the caller's array as it was") {
  std::vector<double> on_diagonal{5, 6};
  const auto D = SparseView<double>::from_csr(2, 2, {0, 1, 2}, {0, 1}, on_diagonal);
  const auto repeated = SparseView<double>::from_csr(1, 1, {0, 2}, {0, 0}, on_diagonal);
  CHECK_MATCHES(repeated, sparse_rows({{11}}));
  CHECK_ERROR(InputError, "more than once", repeated.assign(2 * repeated));
  CHECK_ERROR(InputError, "outside pattern 2 masked", D.assign(A));
  CHECK_ERROR(ShapeError, "assign 2 4", b.assign(values(A)));
  CHECK_ERROR(SolveError, "", b.assign(solve(Sparse<double>::zeros(2, 2), b)));
  CHECK_ERROR(InputError, "const", VectorView<double>(std::as_const(rhs)).assign(2 * b));
  CHECK_ERROR(InputError, "traces", repeat(1, b, [&](auto y) { return b.assign(2 * y), y; }));
  CHECK(on_diagonal == std::vector<double>{5, 6});
  CHECK(rhs == std::vector<double>{4, 7});
}

TEST_CASE_FIXTURE(CallersSystem, "arrays that do not fit a view are refused") {
  using X = DenseView<double>;
  CHECK_ERROR(InputError, "needs 6 has 4", X::from_columns(2, 3, entries));
  CHECK_ERROR(InputError, "needs 2 has 4", X::from_columns(1, 2, entries));
  CHECK_ERROR(InputError, "needs 5 has 4", X::from_rows(2, 2, entries, {.leading_dimension = 3}));
  CHECK_ERROR(InputError, "leading 1 2", X::from_rows(2, 2, entries, {.leading_dimension = 1}));
  CHECK_ERROR(InputError, "needs", X::from_rows(9, 2, entries, {.leading_dimension = INT64_MAX}));
  CHECK_ERROR(InputError, "only dense", VectorView<double>(rhs, {.leading_dimension = 2}));
  CHECK_ERROR(InputError, "SparseView::from_csr base",
              SparseView<double>::from_csr(2, 2, {1, 3, 5}, {1, 2, 1, 2}, entries));
}

TEST_CASE_FIXTURE(CallersSystem, "a pointer that is not where it is said to be is an error") {
  CHECK_ERROR(InputError, "device", VectorView<double>(rhs, {.memory = Memory::device}));
  if (memories().back() == Memory::host) return;
  CallerArray on_device(entries, Memory::device);
  CHECK_ERROR(InputError, "Memory::device", VectorView<double>(on_device.span()));
  CHECK_ERROR(InputError, "offsets not in memory",
              SparseView<double>::from_csr(2, 2, {0, 2, 4}, {0, 1, 0, 1}, on_device.span(),
                                           {.memory = Memory::device}));
  CHECK_ERROR(DeviceError, "to(", b.assign(b.to(Context::cpu())));
}

TEST_CASE("a write reaches every sparse view of the same memory") {
  const std::vector<int> offsets{0, 1, 2};
  const std::vector<int> columns{0, 1};
  std::vector<double> entries{1, 2};
  const auto view = [&] { return SparseView<double>::from_csr(2, 2, offsets, columns, entries); };
  const SparseView<double> A = view();
  CHECK_THRICE(A * A, sparse_rows({{1, 0}, {0, 4}}));

  entries[0] = 3;
  view().changed();
  CHECK_MATCHES(A * A, sparse_rows({{9, 0}, {0, 4}}));
  VectorView<double>(std::span(entries).last(1)).assign(Vector<double>{5});
  CHECK_MATCHES(A * A, sparse_rows({{9, 0}, {0, 25}}));
}

}  // namespace
}  // namespace lazysparse::test
