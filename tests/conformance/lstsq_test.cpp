#include "tests/conformance/counts.hpp"
#include "tests/conformance/lstsq_problems.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

constexpr std::array methods{Method::qr, Method::lu, Method::lsmr};

TEST_CASE_TEMPLATE("each method solves tall and wide problems", T, ALL_TYPES) {
  const Triplets phases =
      diagonal_of(small_side * small_side, [](Index j) { return j % 2 == 0 ? unit<T> : 1; });
  const Triplets tall = gradient(small_side, 0.25) * phases;
  const Reference x = whole_numbers<T>(tall.cols, 2);
  const Reference b =
      tall * x + hstack(circulation(tall, small_side), dense(no_entries(tall.rows, 1)));
  const Reference shortest = tall * col(x, 0);
  const auto A = to_sparse<T>(tall);
  for (const Method method : methods) {
    CAPTURE(method);
    CHECK_MATCHES(lstsq(A, to_dense<T>(b), {method}), x, 200 * epsilon<T>);
    CHECK_MATCHES(lstsq(adjoint(A), to_vector<T>(adjoint(tall) * shortest), {method}), shortest,
                  200 * epsilon<T>);
  }
  CHECK_THRICE(lstsq(dense(A), to_dense<T>(b)), x, 200 * epsilon<T>);
}

TEST_CASE_TEMPLATE("a matrix without full rank gives the shortest solution", T, ALL_TYPES) {
  const auto matrix = [](Rows rows) { return to_sparse<T>(sparse_rows(rows)); };
  const Sparse<T> L = matrix({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}});
  const Vector<T> c{2, 1, 0};
  for (const Method method : {Method::automatic, Method::lsmr}) {
    CAPTURE(method);
    const auto [x, report] = try_lstsq(L, c, {method});
    CHECK(report.converged);
    CHECK_MATCHES(x, column({1, 0, -1}), 20 * epsilon<T>);
    CHECK(report.residual == doctest::Approx(std::sqrt(3.0 / 5)));
    CHECK_MATCHES(lstsq(matrix({{1, 2, 0}, {0, 1, 1}}), Vector<T>{7, 4}, {method}),
                  column({1, 3, 1}), 20 * epsilon<T>);
  }
  CHECK_ERROR(SolveError, "rank", eval(lstsq(L, c, {Method::lu})));

  const Reference u = whole_numbers<T>(5);
  const Reference v = whole_numbers<T>(4);
  const Dense<T> rounded = to_dense<T>(u * adjoint(v) / 7);
  CHECK_MATCHES(lstsq(rounded, to_vector<T>(u)), 7 * v / dot(v, v), 20 * epsilon<T>);
}

TEST_CASE("a large problem without full rank is iterated") {
  const Triplets g = gradient(large_side, 0);
  const Reference x = without_mean(whole_numbers<double>(g.cols));
  const auto result =
      try_lstsq(to_sparse<double>(g), to_vector<double>(g * x + circulation(g, large_side)));
  CHECK(methods_of(result.report).ends_with("lsmr"));
  CHECK_MATCHES(result.x, x, 1e-12);
}

TEST_CASE("heavily weighted rows cost no accuracy") {
  for (const Index side : {small_side, large_side}) {
    const Triplets g = gradient(side, 0.25);
    const Reference x = whole_numbers<double>(g.cols);
    for (const double weight : {1e6, 1e10, 1e15}) {
      CAPTURE(side);
      CAPTURE(weight);
      const Triplets a =
          diagonal_of(g.rows, [&](Index i) { return i > 4 * side && i % 41 == 0 ? weight : 1; }) *
          g;
      const S A = to_sparse<double>(a);
      const V b = to_vector<double>(a * x + circulation(g, side));
      CHECK_MATCHES(lstsq(A, b), x, 1e-13);
      if (side == small_side) CHECK_MATCHES(lstsq(A, b, {Method::qr}), x, 1e-13);
      CHECK_ERROR(SolveError, "rows size", eval(lstsq(A, b, {Method::lsmr})));
    }
  }
}

TEST_CASE_TEMPLATE("heavy rows that pin unknowns cost no accuracy", T, ALL_TYPES) {
  for (const Index side : {small_side, large_side}) {
    for (const double weight : {0x1p20, 0x1p33, 0x1p50}) {
      CAPTURE(side);
      CAPTURE(weight);
      const InFreshContext fresh;
      Triplets a = gradient(side, 0);
      for (const Index pinned : {Index{1}, a.cols / 3, a.cols / 2})
        add_entry(a, a.rows++, pinned, weight);
      const Reference x = tabulate(a.cols, [](Index i) { return 1 + i % 7; });
      const auto A = to_sparse<T>(a);
      const auto b = to_vector<T>(a * x);
      CHECK_MATCHES(lstsq(A, b), x, 100 * epsilon<T>);
      const auto [found, report] = try_lstsq(A, b, {Method::lsmr});
      if (report.converged) {
        CHECK_MATCHES(found, x, 1e4 * epsilon<T>);
      } else {
        CHECK(mentions(report.attempts.back().outcome, "rows size"));
      }
      CHECK((report.converged || side == large_side));

      // Pins that contradict each other leave a heavy residual, whose rounding in double precision
      // costs even QR that much.
      if (weight > 1e10) continue;
      add_entry(a, a.rows++, 1, weight);
      Triplets pulls{a.rows, 1};
      add_entry(pulls, a.rows - 1, 0, 2 * weight);
      add_entry(pulls, a.rows - 4, 0, -2 * weight);
      const auto torn = to_vector<T>(a * x + pulls * column({1}));
      CHECK_MATCHES(lstsq(to_sparse<T>(a), torn), x,
                    100 * epsilon<T> + 10 * weight * epsilon<double>);
    }
  }
}

TEST_CASE("LSMR corrects past heavy pins also with damping, and with a large residual") {
  Triplets a = gradient(small_side, 0);
  const Reference noise = 1e5 * circulation(a, small_side);
  const Index edges = a.rows;
  for (const Index pinned : {1, 30, 50}) add_entry(a, a.rows++, pinned, 0x1p40);
  const Reference x = tabulate(a.cols, [](Index i) { return 1 + i % 7; });
  const S A = to_sparse<double>(a);
  const V b = to_vector<double>(a * x);
  CHECK_MATCHES(lstsq(A, b, {Method::lsmr, 0.5}), fetch(lstsq(A, b, {Method::lu, 0.5})), 1e-12);
  const V noisy = b + vstack(to_vector<double>(noise), V::zeros(a.rows - edges));
  CHECK_MATCHES(lstsq(A, noisy, {Method::lsmr}), x, 1e-9);
}

TEST_CASE("weighted rows without full rank go to dense QR, or are refused") {
  for (const Index side : {Index{20}, Index{100}}) {
    CAPTURE(side);
    const ContextScope scope(Context::cpu({.memory_limit = 256 << 20}));
    const Triplets g = gradient(side, 0);
    const Triplets a = diagonal_of(g.rows, [](Index i) { return i % 300 == 5 ? 0x1p20 : 1; }) * g;
    const Reference x = without_mean(whole_numbers<double>(g.cols));
    const auto fit = [&] { return eval(lstsq(to_sparse<double>(a), to_vector<double>(a * x))); };
    if (side == 20) {
      CHECK_MATCHES(fit(), x, 1e-12);
    } else {
      CHECK_ERROR(SolveError, "rank damping memory", fit());
    }
  }
}

TEST_CASE("weighted rows whose factors find no room are refused for that") {
  const Triplets g = gradient(50, 0.25);
  const Triplets a = diagonal_of(g.rows, [](Index i) { return i % 997 == 500 ? 0x1p30 : 1; }) * g;
  const Reference x = whole_numbers<double>(g.cols);
  const auto fit_within = [&](Index megabytes) {
    const ContextScope scope(Context::cpu({.memory_limit = megabytes << 20}));
    return eval(lstsq(to_sparse<double>(a), to_vector<double>(a * x)));
  };
  CHECK_ERROR(SolveError, "factors memory", fit_within(4));
  CHECK_MATCHES(fit_within(100), x, 1e-9);
}

TEST_CASE("where LSMR comes first, weighted rows do not fool it") {
  const Index side = 90;
  const Triplets g = gradient(side, 0.25);
  const Reference x = whole_numbers<double>(g.cols);
  for (const double weight : {1e6, 1e10}) {
    CAPTURE(weight);
    const InFreshContext fresh;
    const Triplets a =
        diagonal_of(g.rows, [&](Index i) { return i % 997 == 500 ? weight : 1; }) * g;
    const auto result =
        try_lstsq(to_sparse<double>(a), to_vector<double>(a * x + circulation(g, side)));
    CHECK(result.report.attempts.front().method == Method::lsmr);
    CHECK(mentions(result.report.attempts.front().outcome, "rows size"));
    CHECK_MATCHES(result.x, x, 1e-13);
  }
}

TEST_CASE_TEMPLATE("badly scaled columns cost no accuracy", T, ALL_TYPES) {
  const Triplets g = gradient(small_side, 0.25);
  const Triplets scales = uneven_scales(g.cols, 30);
  const Reference x = whole_numbers<T>(g.cols);
  const Sparse<T> A = to_sparse<T>(g * scales);
  const Vector<T> b = to_vector<T>(g * x + circulation(g, small_side));
  const Sparse<T> D = to_sparse<T>(scales);
  for (const Method method : {Method::automatic, Method::qr, Method::lsmr}) {
    CAPTURE(method);
    CHECK_MATCHES(D * lstsq(A, b, {method}), x, 200 * epsilon<T>);
  }
  CHECK_MATCHES(D * lstsq(dense(A), b, {Method::qr}), x, 200 * epsilon<T>);
  CHECK(try_lstsq(A, b, {Method::lsmr}).report.iterations < 200);
}

TEST_CASE("with badly scaled columns the shortest solution stays the shortest") {
  const Triplets g = gradient(5, 0);
  const Triplets a = g * uneven_scales(g.cols, 4);
  const Reference x = adjoint(a) * whole_numbers<double>(a.rows);
  for (const Method method : {Method::automatic, Method::qr, Method::lsmr}) {
    CAPTURE(method);
    CHECK_MATCHES(
        lstsq(to_sparse<double>(a), to_vector<double>(a * x + circulation(g, 5)), {method}), x,
        1e-11);
  }
}

TEST_CASE("the answer does not depend on the scale of A or b") {
  for (const double shift : {0.0, 0.25}) {
    const Triplets g = gradient(small_side, shift);
    const Reference x = without_mean(whole_numbers<double>(g.cols));
    const S A = to_sparse<double>(g);
    const V b = to_vector<double>(g * x + circulation(g, small_side));
    for (const Method method : {Method::automatic, Method::qr, Method::lu, Method::lsmr}) {
      if (method == Method::lu && shift == 0) continue;
      for (const auto& scales :
           {std::pair{1e150, 1e-150}, {1e-150, 1e150}, {1e150, 1e150}, {1e-150, 1e-150}}) {
        const double of_a = scales.first;
        const double of_b = scales.second;
        CAPTURE(method);
        CAPTURE(of_a);
        CAPTURE(of_b);
        CHECK_MATCHES(lstsq(S(of_a * A), of_b * b, {method}) * (of_a / of_b), x, 1e-12);
      }
    }
  }
}

TEST_CASE("the condition number is not squared") {
  const double e = 0x1p-30;
  const S A = to_sparse<double>(sparse_rows({{1, 1}, {1, 1 + e}, {1, 1 - e}}));
  for (const Method method : {Method::qr, Method::lu}) {
    CHECK_MATCHES(lstsq(A, A * V{1, 2}, {method}), column({1, 2}), 1e-6);
  }
}

TEST_CASE("LU notices a lack of rank next to small singular values") {
  Generator generator(5, false);
  for (int trial = 0; trial < 20; ++trial) {
    const Reference a =
        generator.dense(9, 3) * diag(column({1, 1e-3, 1e-6})) * generator.dense(3, 5);
    const V b = to_vector<double>(a * generator.vector(5));
    CHECK_ERROR(SolveError, "rank", eval(lstsq(to_sparse<double>(sparse(a)), b, {Method::lu})));
  }
}

TEST_CASE("damping gives the solution of the shifted normal equations") {
  const S G = to_sparse<double>(gradient(small_side, 0));
  for (const S& A : {G, S(transpose(G))}) {
    const V b = to_vector<double>(whole_numbers<double>(A.rows()));
    const Reference x =
        fetch(solve(transpose(A) * A + 0.25 * identity<double>(A.cols()), transpose(A) * b));
    for (const Method method : methods) {
      CAPTURE(method);
      CHECK_MATCHES(lstsq(A, b, {.method = method, .damping = 0.5}), x, 1e-12);
    }
  }
}

TEST_CASE("a rank tolerance drops the small directions") {
  const S A = to_sparse<double>(sparse_rows({{0, 1e-8}, {2, 0}, {0, 0}}));
  CHECK_MATCHES(lstsq(A, V{1e-8, 2, 1}), column({1, 1}), 1e-14);
  CHECK_MATCHES(lstsq(A, V{1e-8, 2, 1}, {.rank_tolerance = 1e-6}), column({1, 0}), 1e-14);
}

TEST_CASE("lstsq at the edges: zeros, no entries, extreme scales") {
  const S R = to_sparse<double>(sparse_rows({{1, 0}, {0, 2}, {0, 0}}));
  for (const Method method : methods) {
    CAPTURE(method);
    CHECK_MATCHES(lstsq(R, V::zeros(3), {method}), column({0, 0}));
    CHECK_MATCHES(lstsq(R, V{0, 0, 5}, {method}), column({0, 0}));
    CHECK_MATCHES(lstsq(S::zeros(3, 2), V{1, 2, 3}, {method}), column({0, 0}));
    for (const double scale : {1e-200, 1e200}) {
      CHECK_MATCHES(lstsq(scale * R, scale * V{1, 4, 1}, {method}), column({1, 2}), 1e-14);
    }
  }
  CHECK_MATCHES(lstsq(S::zeros(0, 2), V::zeros(0)), column({0, 0}));
  const auto no_unknowns = try_lstsq(S::zeros(2, 0), V{1, 2});
  CHECK(no_unknowns.x.size() == 0);
  CHECK(no_unknowns.report.residual == 1);
}

TEST_CASE("a matrix whose parts cancel is the zero matrix") {
  const S R = to_sparse<double>(sparse_rows({{1, 0}, {0, 2}, {3, 0}}));
  const S same = to_sparse<double>(sparse_rows({{1, 0}, {0, 2}, {3, 0}}));
  CHECK_MATCHES(lstsq(R - same, V{1, 2, 3}), column({0, 0}));
  CHECK_MATCHES(lstsq(transpose(R - same), V{1, 2}), column({0, 0, 0}));
  CHECK_MATCHES(col(lstsq(dense(R) - dense(same), dense(R)), 1), column({0, 0}));
  CHECK_MATCHES(lstsq(R - same, V{1, 2, 3}, {.damping = 0.5}), column({0, 0}));
}

TEST_CASE("QR that does not fit says how much it takes") {
  const Triplets a = gradient(60, 0.25);
  const ContextScope scope(Context::cpu({.memory_limit = 1 << 20}));
  CHECK_ERROR(SolveError, "factors memory take about free",
              eval(lstsq(to_sparse<double>(a), V::constant(a.rows, 1), {Method::qr})));
}

TEST_CASE("LU for lstsq that does not fit says how much it takes") {
  const Triplets a = gradient(60, 0.25);
  const ContextScope scope(Context::cpu({.memory_limit = 3 << 20}));
  CHECK_ERROR(SolveError, "factors memory takes about free",
              eval(lstsq(to_sparse<double>(a), V::constant(a.rows, 1), {Method::lu})));
}

TEST_CASE_FIXTURE(InFreshContext, "lstsq keeps its factors for the next right-hand side") {
  const S A = to_sparse<double>(gradient(small_side, 0.25));
  for (const Method method : {Method::qr, Method::lu}) {
    const Statistics counts =
        steady_counts_of([&] { eval(lstsq(A, V::constant(A.rows(), 1), {method})); });
    CHECK(counts.numeric_runs + counts.symbolic_runs + counts.plans_built == 0);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "lstsq remembers that a pattern is slow to iterate") {
  const bool on_gpu = Context::current().device() == Device::cuda;
  const bool forgets = on_gpu && environment("LAZYSPARSE_TEST_MODE") == "deterministic";
  const Index n = on_gpu ? 2500 : 30000;  // large enough to start with LSMR
  Triplets chain{2 * n + 2, n};
  for (Index j = 0; j < n; ++j) {
    add_entry(chain, j, j, 1);
    add_entry(chain, j + 1, j, -2);
    add_entry(chain, j + 2, j, 1);
    add_entry(chain, n + 2 + j, j, 0x1p-10);
  }
  S A = to_sparse<double>(chain);
  const Reference x = whole_numbers<double>(chain.cols);
  const V b = to_vector<double>(chain * x);
  const auto first = try_lstsq(A, b);
  CHECK(methods_of(first.report).starts_with("lsmr "));
  CHECK_MATCHES(first.x, x, 1e-10);
  A = with_values(A, 2.0 * values(A));
  const auto second = try_lstsq(A, b);
  CHECK((second.report.iterations > 0) == forgets);
  CHECK_MATCHES(second.x, x / 2, 1e-10);
}

TEST_CASE("lstsq refuses bad input") {
  const S A = to_sparse<double>(gradient(3, 1));
  const V b = V::constant(21, 1);
  CHECK_ERROR(ShapeError, "lstsq 21 9", lstsq(A, V::zeros(9)));
  CHECK_ERROR(InputError, "damping -1", lstsq(A, b, {.damping = -1}));
  CHECK_ERROR(InputError, "rank tolerance 2", lstsq(A, b, {.rank_tolerance = 2}));
  CHECK_ERROR(InputError, "lu rank tolerance",
              lstsq(A, b, {.method = Method::lu, .rank_tolerance = 0.1}));
  CHECK_ERROR(InputError, "cg lstsq qr", lstsq(A, b, {Method::cg}));
  CHECK_ERROR(InputError, "NaN matrix", eval(lstsq(not_a_number * A, b)));
  CHECK_ERROR(InputError, "NaN right-hand", eval(lstsq(A, infinity * b)));
  CHECK_ERROR(
      SolveError, "max_iterations",
      eval(lstsq(A, random_uniform<double>(21, 1), {.method = Method::lsmr, .max_iterations = 1})));
}

}  // namespace
}  // namespace lazysparse::test
