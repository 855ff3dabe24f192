// What only the iteration offers.
#include <numbers>

#include "tests/conformance/lstsq_problems.hpp"

namespace lazysparse::test {
namespace {

template <class T>
struct GridFit {
  explicit GridFit(double shift) : g(gradient(small_side, shift)) {}

  [[nodiscard]] SolveResult<Vector<T>> by_lsmr(LstsqOptions options) const {
    options.method = Method::lsmr;
    return try_lstsq(A, b, options);
  }

  Triplets g;
  Reference x = without_mean(whole_numbers<T>(g.cols));
  Sparse<T> A = to_sparse<T>(g);
  Vector<T> b = to_vector<T>(g * x + circulation(g, small_side));
};

TEST_CASE_TEMPLATE("LSMR starts from a guess, and still finds the shortest solution", T,
                   ALL_TYPES) {
  const GridFit<T> regular(0.25);
  const auto warm = regular.by_lsmr({.initial_guess = to_vector<T>(regular.x)});
  CHECK(2 * warm.report.iterations < regular.by_lsmr({}).report.iterations);
  CHECK_MATCHES(warm.x, regular.x, 200 * epsilon<T>);
  CHECK_MATCHES(regular.by_lsmr({.initial_guess = to_vector<T>(regular.x * 1e30)}).x, regular.x,
                200 * epsilon<T>);

  const GridFit<T> singular(0);
  CHECK_MATCHES(singular.by_lsmr({.initial_guess = to_vector<T>(singular.x + 1)}).x, singular.x,
                200 * epsilon<T>);
}

TEST_CASE_TEMPLATE("a light row that decides nothing does not stop LSMR", T, ALL_TYPES) {
  const Triplets g = gradient(small_side, 1);
  const auto weights = diagonal_of(g.rows, [](Index i) { return i == 7 ? 0x1p-20 : 1.0; });
  const Reference x = whole_numbers<T>(g.cols);
  const Sparse<T> A = to_sparse<T>(weights) * to_sparse<T>(g);
  CHECK_MATCHES(lstsq(A, to_vector<T>(weights * (g * x)), {Method::lsmr}), x, 200 * epsilon<T>);
}

TEST_CASE_TEMPLATE("a faint damping leaves no null vector in a wide solution", T, ALL_TYPES) {
  const Triplets g = gradient(20, 1);
  const Triplets scales = uneven_scales(g.rows, 3);
  const Sparse<T> tall = to_sparse<T>(scales) * to_sparse<T>(g);
  const Sparse<T> A = adjoint(tall);
  const Reference x = scales * (g * whole_numbers<T>(g.cols));
  const Vector<T> b = A * to_vector<T>(x);
  for (const Method method : {Method::automatic, Method::lsmr, Method::qr}) {
    CAPTURE(method);
    const double damping = std::is_same_v<Real<T>, float> ? 1e-3 : 1e-11;
    CHECK_MATCHES(lstsq(A, b, {.method = method, .damping = damping}), x, 1e3 * epsilon<T>);
  }
}

TEST_CASE_TEMPLATE("a large residual hides no slow wave from LSMR in single precision", T, float,
                   std::complex<float>) {
  // Each difference of neighbours is measured twice, with opposite errors.
  constexpr Index n = 400;
  Triplets a{2 * (n - 1), n};
  for (Index i = 0; i < a.rows; ++i) {
    add_entry(a, i, i / 2, unit<T>);
    add_entry(a, i, i / 2 + 1, -unit<T>);
  }
  const Reference errors = tabulate(
      a.rows, [](Index i) { return static_cast<double>((i % 2 == 0 ? 64 : -64) * (i / 2 % 7)); });
  const Reference x = tabulate(n, [](Index j) {
    return std::round(64 * std::cos(std::numbers::pi * (static_cast<double>(j) + 0.5) / n)) / 16;
  });
  const Vector<T> b = to_vector<T>(a * x + errors);
  CHECK_MATCHES(lstsq(to_sparse<T>(a), b, {Method::lsmr}), x, 200 * epsilon<T>);

  // The same with weights and scales, whose rounding leaves no exact null vector.
  const auto scale = [](Index j) { return 1 + static_cast<double>(std::min(j, n - 1 - j)) / 333; };
  const Triplets weights = diagonal_of(a.rows, [](Index i) { return i % 2 == 0 ? 0.6 : 0.8; });
  const Triplets swapped = diagonal_of(a.rows, [](Index i) { return i % 2 == 0 ? 0.8 : 0.6; });
  const Triplets scales = diagonal_of(n, scale);
  const Sparse<T> rounded = to_sparse<T>(weights) * to_sparse<T>(a) * to_sparse<T>(scales);
  const Vector<T> c = to_vector<T>(weights * (a * (scales * x)) + swapped * errors);
  CHECK_MATCHES(lstsq(rounded, c, {Method::lsmr}), x, 1e-3);
}

TEST_CASE_TEMPLATE("LSMR takes a right preconditioner", T, ALL_TYPES) {
  // Differences of neighbours, whose inverse is the running sum.
  const Index n = 60;
  Triplets a{n + 1, n};
  Triplets sums{n, n};
  for (Index j = 0; j < n; ++j) {
    add_entry(a, j, j, 1);
    add_entry(a, j + 1, j, -1);
    for (Index i = j; i < n; ++i) add_entry(sums, i, j, unit<T>);
  }
  const Reference x = whole_numbers<T>(n);
  const Sparse<T> A = to_sparse<T>(a);
  const auto result =
      try_lstsq(A, to_vector<T>(a * x + 1),
                {.method = Method::lsmr, .approximate_inverse = to_sparse<T>(sums)});
  CHECK(result.report.iterations < 10);
  CHECK(preconditioners_of(result.report) == "user");
  CHECK_MATCHES(result.x, x, 200 * epsilon<T>);
}

TEST_CASE_TEMPLATE("no preconditioner or guess changes what LSMR finds", T, ALL_TYPES) {
  const GridFit<T> singular(0);
  const Sparse<T> N = to_sparse<T>(uneven_scales(singular.g.cols, 2));
  CHECK_MATCHES(singular.by_lsmr({.approximate_inverse = N}).x, singular.x, 200 * epsilon<T>);
  CHECK_MATCHES(
      singular
          .by_lsmr(
              {.damping = 0.5, .initial_guess = to_vector<T>(singular.x), .approximate_inverse = N})
          .x,
      fetch(lstsq(singular.A, singular.b, {.method = Method::qr, .damping = 0.5})),
      2000 * epsilon<T>);

  const GridFit<T> regular(0.25);
  const Sparse<T> holed =
      to_sparse<T>(diagonal_of(regular.g.cols, [](Index j) { return j == 3 ? 0 : 1; }));
  CHECK_MATCHES(regular.by_lsmr({.approximate_inverse = holed}).x, regular.x, 200 * epsilon<T>);
}

TEST_CASE_TEMPLATE("a preconditioner that swells a damped column does not fool LSMR", T,
                   ALL_TYPES) {
  const double tiny = std::is_same_v<Real<T>, float> ? 0x1p-23 : 0x1p-46;
  const Triplets g = gradient(12, 1);
  const auto one_column = [&](double scale) {
    return to_sparse<T>(diagonal_of(g.cols, [&](Index j) { return j == 5 ? scale : 1; }));
  };
  const Sparse<T> A = to_sparse<T>(g) * one_column(tiny);
  const Vector<T> b = to_vector<T>(whole_numbers<T>(g.rows));
  CHECK_MATCHES(
      lstsq(
          A, b,
          {.method = Method::lsmr, .damping = 0.125, .approximate_inverse = one_column(1 / tiny)}),
      fetch(lstsq(A, b, {.method = Method::qr, .damping = 0.125})), 200 * epsilon<T>);
}

TEST_CASE("uneven columns do not slow LSMR on a wide, damped matrix") {
  const Triplets g = gradient(14, 1);
  const Triplets scales = diagonal_of(g.rows, [](Index i) {
    return (i % 10 == 0 ? 0.01 : 1) * (1 + static_cast<double>(i * 37 % 101) / 101);
  });
  const Sparse<double> A = transpose(to_sparse<double>(scales * g));
  const Vector<double> b = to_vector<double>(whole_numbers<double>(g.cols));
  const auto fit = try_lstsq(A, b, {.method = Method::lsmr, .damping = 0.002});
  CHECK(fit.report.iterations < g.cols);
  CHECK_MATCHES(fit.x, fetch(lstsq(A, b, {.method = Method::lu, .damping = 0.002})), 1e-13);
}

TEST_CASE("LSMR keeps a null vector out of the fit of a kernel in single precision") {
  const ContextScope scope(Context::cpu());
  const Triplets g = gradient(4, 0);
  const auto product_with = [](const Reference& matrix) {
    return [matrix](const float* x, float* y, Stream) {
      for (Index i = 0; i < matrix.rows(); ++i) {
        y[i] = 0;
        for (Index j = 0; j < matrix.cols(); ++j)
          y[i] += static_cast<float>(matrix.at(i, j).real()) * x[j];
      }
    };
  };
  const Sparse<float> A = to_sparse<float>(g);
  const auto K = kernel_operator<float>(g.rows, g.cols, product_with(fetch(A)),
                                        product_with(fetch(transpose(A))));
  for (const Index seed : {1, 2, 3, 4}) {
    const Vector<float> b = random_uniform<float>(g.rows, seed);
    CHECK_MATCHES(lstsq(K, b), fetch(lstsq(A, b, {Method::qr})), 50 * epsilon<float>);
  }
}

TEST_CASE("LSMR reports its progress, and can be cancelled") {
  const GridFit<double> fit(0.25);
  std::vector<SolveProgress> seen;
  const auto whole = fit.by_lsmr({.progress = [&](const SolveProgress& progress) {
    seen.push_back(progress);
    return true;
  }});
  CHECK_MATCHES(whole.x, fit.x, 1e-13);
  REQUIRE(seen.size() > 2);
  CHECK(seen.front().method == Method::lsmr);
  CHECK(std::ranges::is_sorted(seen, {}, &SolveProgress::iterations));
  CHECK(seen.back().iterations == whole.report.iterations);
  CHECK(seen.back().residual == doctest::Approx(whole.report.residual));

  const auto cut = fit.by_lsmr({.progress = [](const SolveProgress&) { return false; }});
  CHECK(!cut.report.converged);
  CHECK(cut.report.iterations == seen.front().iterations);
  CHECK(cut.report.residual == doctest::Approx(seen.front().residual));
  CHECK(mentions(cut.report.attempts.back().outcome, "cancelled"));
}

TEST_CASE("LSMR takes a product as it is written") {
  const Triplets g = gradient(small_side, 0.25);
  const Triplets mix = dirichlet_poisson(small_side) + diagonal_of(g.cols, [](Index) { return 8; });
  const Reference x = whole_numbers<double>(g.cols);
  const Vector<double> b = to_vector<double>(g * (mix * x) + circulation(g, small_side));
  CHECK_MATCHES(lstsq(to_sparse<double>(g) * to_sparse<double>(mix), b, {Method::lsmr}), x, 1e-12);
}

}  // namespace
}  // namespace lazysparse::test
