#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using D = Dense<double>;
using V = Vector<double>;

const auto add_one = [](auto x) { return x + 1; };

/// Adds 1 to each entry until the largest reaches `goal`.
VectorExpr<double> count_up(const V& start, double goal, const IterateOptions& options = {}) {
  return iterate(
      start, [=](auto x) { return max_value(x) < goal; }, add_one, options);
}

TEST_CASE_TEMPLATE("a loop of products matches the plain loop", T, ALL_TYPES) {
  Generator random(11, is_complex<T>);
  const Reference a = random.sparse(40, 40, 5);
  const Reference b = random.vector(40);
  const Sparse<T> A = to_sparse<T>(a);
  const Vector<T> start = to_vector<T>(b);
  CHECK_THRICE(repeat(3, start, [&](auto x) { return A * x + start; }),
               a * (a * (a * b + b) + b) + b);
  CHECK_MATCHES(start, b);
}

TEST_CASE("a loop stops at the very iteration that its condition names") {
  // Around the sizes of batches that a back end may queue at once.
  for (const double count : {0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65, 1001}) {
    CAPTURE(count);
    CHECK_THRICE(count_up({0, -5}, count), column({count, count - 5}));
    CHECK_THRICE(repeat(static_cast<Index>(count), V{0, -5}, add_one), column({count, count - 5}));
  }
}

TEST_CASE("the limit is an error only if the condition still holds there") {
  for (int run = 0; run < runs_to_final_form; ++run) {
    V x{0};
    CHECK_ERROR(SolveError, "19", x = count_up(x, 20, {.max_iterations = 19}));
    CHECK_MATCHES(x, column({0}));
    CHECK_MATCHES(count_up(x, 20, {.max_iterations = 20}), column({20}));
    CHECK_MATCHES(count_up(x, 20, {.max_iterations = 19, .stop_at_limit = true}), column({19}));
    CHECK_MATCHES(count_up(x, 0, {.max_iterations = 0}), column({0}));
    CHECK_ERROR(SolveError, "", eval(count_up(x, 1, {.max_iterations = 0})));
  }
}

TEST_CASE("NaN in the condition is an error, however the condition is put") {
  const auto root_of_less = [](auto s) { return sqrt(s - 1); };  // 5, 2, 1, 0, NaN
  for (int run = 0; run < runs_to_final_form; ++run) {
    CHECK_ERROR(SolveError, "NaN", eval(count_up({not_a_number}, 3)));
    CHECK_ERROR(
        SolveError, "NaN",
        eval(iterate(5.0, [](auto s) { return s > -1; }, root_of_less, {.stop_at_limit = true})));
    CHECK_ERROR(SolveError, "NaN",
                eval(iterate(
                    5.0, [](auto s, auto k) { return !(s < -1) && k < 50; }, root_of_less)));
  }
  CHECK(std::isnan(repeat(6, 5.0, root_of_less).value()));
}

TEST_CASE("the body and the condition may take the iteration number") {
  CHECK_THRICE(repeat(10, 0.0, [](auto total, auto k) { return total + k; }), 45);
  CHECK_THRICE(
      iterate(
          V{0, 1}, [](auto, auto k) { return k < 4; }, [](auto x, auto k) { return 10 * x + k; }),
      column({123, 10'123}));
  CHECK(repeat(40, 1, [](auto n) { return 2 * n; }).value() == Index{1} << 40);
}

TEST_CASE("all parts of the state change at once") {
  for (const Index count : {1, 2, 3, 4, 5, 20}) {
    CAPTURE(count);
    const auto rotated = [&] {
      const auto [a, b, c] =
          repeat(count, std::tuple{V{0}, V{1}, V{2}}, [](auto x, auto y, auto z) {
            return std::tuple{y, z, x};
          });
      return vstack(a, b, c);
    };
    CHECK_THRICE(rotated(),
                 tabulate(3, [&](Index i) { return static_cast<double>((i + count) % 3); }));
  }
  const auto fibonacci = [](const auto& zero, const auto& one) {
    return std::get<0>(repeat(30, std::tuple{zero, one}, [](auto a, auto b) {
      return std::tuple{b, a + b};
    }));
  };
  CHECK_THRICE(fibonacci(0.0, 1.0), 832'040);
  CHECK_THRICE(fibonacci(V{0, 0}, V{1, 2}), column({832'040, 1'664'080}));
}

TEST_CASE("a part of the state may stay, be shared, or be replaced by a capture") {
  const V one{1};
  const V captured{7};
  const auto parts = [&] {
    const auto [kept, total, twin, replaced] =
        repeat(3, std::tuple{one, one, one, one}, [&](auto a, auto b, auto c, auto) {
          const auto next = a + b + c;
          return std::tuple{a, next, next, captured};
        });
    return vstack(kept, total, twin, replaced, one, captured);
  };
  CHECK_THRICE(parts(), column({1, 15, 15, 7, 1, 7}));
}

TEST_CASE("loops nest, and the inner one sees the outer state and number") {
  CHECK_THRICE(repeat(4, V{1},
                      [](auto x, auto outer) {
                        return iterate(
                            x, [&](auto, auto inner) { return inner < outer; },
                            [&](auto y) { return y + x; });
                      }),
               column({24}));
  CHECK_ERROR(SolveError, "7", eval(repeat(3, V{0}, [](auto x, auto k) {
                return iterate(x, [&](auto) { return k == 2; }, add_one, {.max_iterations = 7});
              })));
}

TEST_CASE("a loop takes part in larger expressions, and follows another") {
  const V x{1, 2};
  CHECK_THRICE(x + count_up(repeat(3, 2 * x, add_one), 9), column({8, 11}));
  CHECK_THRICE(repeat(2, x, add_one) - repeat(5, x, add_one), column({-3, -3}));
}

TEST_CASE("sparse state may change its values and its pattern") {
  const Reference a = sparse_rows({{1, 2, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 3}, {1, 0, 0, 0}});
  const S A = to_sparse<double>(a);
  CHECK_THRICE(repeat(3, A, [](auto B) { return 2 * B; }), 8 * a);
  CHECK_THRICE(repeat(0, A, [&](auto B) { return B * A; }), a);
  CHECK_THRICE(repeat(4, A, [&](auto B) { return B * A; }), a * a * a * a * a);
  CHECK_THRICE(repeat(2, S::zeros(4, 4), [&](auto B) { return transpose(B) + A; }) * row_sums(A),
               (transpose(a) + a) * row_sums(a));
}

TEST_CASE("a matrix made from the state is made again in each iteration") {
  const Reference a = sparse_rows({{1, 2}, {0, 1}});
  const S A = to_sparse<double>(a);
  Reference expected = column({1, 1});
  for (int k = 0; k < 3; ++k) {
    expected = row_sums(triu(transpose(a) * diag(expected) * a + k * a));
  }
  CHECK_THRICE(
      repeat(3, V{1, 1},
             [&](auto x, auto k) { return row_sums(triu(transpose(A) * diag(x) * A + k * A)); }),
      expected);
}

TEST_CASE("dense state is filled and read column by column") {
  const Reference a = sparse_rows({{0, 1, 0}, {0, 0, 2}, {3, 0, 1}});
  const Reference b = column({1, 2, 3});
  const S A = to_sparse<double>(a);
  const D start = with_col(D::zeros(3, 4), 0, to_vector<double>(b));
  CHECK_THRICE(repeat(3, start, [&](auto Q, auto k) { return with_col(Q, k + 1, A * col(Q, k)); }),
               hstack(hstack(b, a * b), hstack(a * a * b, a * a * a * b)));
  CHECK_THRICE(repeat(2, start, [&](auto Q) { return A * Q; }), a * a * fetch(start));
  CHECK_MATCHES(start, hstack(b, dense(no_entries(3, 3))));
}

TEST_CASE("a loop may solve, and a failure inside it is thrown") {
  const Reference a = sparse_rows({{2, 1, 0}, {-1, 3, 1}, {0, 1, 4}});
  const Reference u = column({1, -2, 3});
  const S A = to_sparse<double>(a);
  const V b = to_vector<double>(a * a * a * u);
  CHECK_THRICE(repeat(3, b, [&](auto x) { return solve(A, x); }), u, 1e-9);

  const auto divide_by_distance_to = [](double pole) {
    return repeat(3, V{24, 48},
                  [=](auto x, auto k) { return solve((pole - k) * identity<double>(2), x); });
  };
  CHECK_THRICE(divide_by_distance_to(4), column({1, 2}), 1e-9);
  CHECK_ERROR(SolveError, "", eval(divide_by_distance_to(2)));
}

TEST_CASE("textbook CG takes as many iterations as on the host") {
  const Triplets a = dirichlet_poisson(40);
  const Reference rhs = Generator(12, false).vector(a.rows);
  const auto step = [](const auto& A, const auto& x, const auto& r, const auto& p) {
    const auto q = A * p;
    const auto alpha = dot(r, r) / dot(p, q);
    const auto next = r - alpha * q;
    return std::tuple{x + alpha * p, next, next + (dot(next, next) / dot(r, r)) * p};
  };
  auto [x, r, p] = std::tuple{0 * rhs, rhs, rhs};
  Index iterations = 0;
  for (; norm(r).at(0).real() > 1; ++iterations) std::tie(x, r, p) = step(a, x, r, p);

  const S A = to_sparse<double>(a);
  const V b = to_vector<double>(rhs);
  for (int run = 0; run < runs_to_final_form; ++run) {
    const auto result = iterate(
        std::tuple{V::zeros(b.size()), b, b, 0},
        [](auto, auto residual, auto, auto) { return norm(residual) > 1; },
        [&](auto y, auto residual, auto direction, auto count) {
          return std::tuple_cat(step(A, y, residual, direction), std::tuple{count + 1});
        });
    CHECK(std::get<3>(result).value() == iterations);
    CHECK_MATCHES(std::get<0>(result), x, 1e-9);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "a loop is lazy, and its outputs share one run") {
  const V x{1, 2};
  std::tuple<VectorExpr<double>, ScalarExpr<double>> outputs;
  const Statistics writing = counts_of([&] {
    outputs = repeat(3, std::tuple{x, 0.0}, [](auto y, auto total) {
      const V next = 2 * y;  // assignments stay lazy
      return std::tuple{next, total + sum(next)};
    });
  });
  CHECK(writing.plans_built == 0);
  CHECK_MATCHES(std::get<0>(outputs), column({8, 16}));
  Context::current().clear_caches();
  CHECK(counts_of([&] { CHECK_MATCHES(std::get<1>(outputs), 42); }).plans_built == 0);
}

TEST_CASE("what depends on the state cannot be read, but a capture can") {
  const V x{1, 2};
  CHECK_ERROR(InputError, "", repeat(2, x, [](auto y) { return sum(y).value() * y; }));
  CHECK_ERROR(InputError, "", repeat(2, x, [](auto y) { return V(y.to_host()); }));
  CHECK_ERROR(InputError, "", repeat(2, x, [](auto y, auto k) { return k.value() * y; }));
  CHECK_MATCHES(repeat(2, x, [&](auto y) { return sum(x).value() * y; }), column({9, 18}));

  VectorExpr<double> escaped;
  static_cast<void>(repeat(2, x, [&](auto y) { return escaped = 2 * y; }));
  CHECK_ERROR(InputError, "", eval(escaped));
  CHECK_ERROR(InputError, "", eval(repeat(2, x, [&](auto y) { return y + escaped; })));
}

TEST_CASE("a body that changes a shape is refused, and tracing ends with it") {
  const V x{1, 2};
  CHECK_ERROR(ShapeError, "2 4", repeat(2, x, [](auto y) { return vstack(y, y); }));
  V target;
  CHECK_ERROR(SolveError, "", target = solve(S::zeros(2, 2), x));
}

TEST_CASE("a built-in number in the state takes the precision of the rest") {
  const auto [x, length] = iterate(
      std::tuple{Vector<std::complex<float>>{8}, 8.0}, [](auto, auto size) { return size > 1; },
      [](auto y, auto) {
        return std::tuple{y / 2, norm(y / 2)};
      });
  CHECK_MATCHES(x, column({1}));
  CHECK(length.value() == 1.0F);
}

}  // namespace
}  // namespace lazysparse::test
