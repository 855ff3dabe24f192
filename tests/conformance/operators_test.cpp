// Users' own operators, preconditioners and progress callbacks.
#include <memory>
#include <stdexcept>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

constexpr Index operator_side = 12;

template <class T>
Operator<T> function_for(const SparseExpr<T>& A) {
  return linear_operator<T>(
      A.rows(), A.cols(), [&](auto x) { return A * x; }, [&](auto y) { return adjoint(A) * y; });
}

/// Has no adjoint.
template <class T>
Operator<T> shifted_by(const Sparse<T>& A, const ScalarExpr<T>& shift) {
  return linear_operator<T>(A.rows(), A.cols(), [&](auto x) { return A * x + shift * x; });
}

template <class T>
struct Loaded {
  explicit Loaded(Triplets entries)
      : a(std::move(entries)),
        load(a * whole_numbers<T>(a.cols)),
        A(to_sparse<T>(a)),
        b(to_vector<T>(load)) {}

  template <class Matrix>
  SolveReport solved_by(const Matrix& matrix, const SolveOptions& options = {}) const {
    const auto solved = try_solve(matrix, b, options);
    INFO(solved.report);
    CHECK(solved.report.converged);
    CHECK(relative_residual(a, fetch(solved.x), load) <= default_tolerance<T>);
    return solved.report;
  }

  Triplets a;
  Reference load;
  Sparse<T> A;
  Vector<T> b;
};

TEST_CASE_TEMPLATE("an operator multiplies as its functions do", T, ALL_TYPES) {
  Generator random(30, is_complex<T>);
  const Reference a = random.sparse(7, 5);
  const Reference x = random.dense(5, 3);
  const Reference y = random.vector(7);
  Sparse<T> A = to_sparse<T>(a);
  const Operator<T> op = function_for<T>(A);
  A = A + A;  // the operator has a snapshot
  CHECK(op.rows() == 7);
  CHECK(adjoint(op).rows() == 5);
  CHECK_THRICE(op * (adjoint(op) * to_vector<T>(y)), a * (adjoint(a) * y));
  CHECK_MATCHES(op * to_dense<T>(x), a * x);
  CHECK((op * Dense<T>::zeros(5, 0)).rows() == 7);
  CHECK((Operator<T>() * Vector<T>()).to_host().empty());
}

TEST_CASE_TEMPLATE("each iterative method solves with an operator", T, ALL_TYPES) {
  const Loaded<T> definite(scaled(twisted_poisson<T>(operator_side), -1));
  CHECK(methods_of(definite.solved_by(function_for<T>(definite.A))) == "cg");
  for (const Method method : {Method::minres, Method::gmres}) {
    definite.solved_by(function_for<T>(definite.A), {.method = method});
  }
  definite.solved_by(function_for<T>(definite.A), {.preconditioner = Preconditioner::chebyshev});

  const Loaded<T> flow(convection_diffusion(operator_side, 0.25 * unit<T> + 0.125));
  CHECK(flow.solved_by(function_for<T>(flow.A)).attempts.front().method != Method::cg);
  flow.solved_by(function_for<T>(flow.A), {.method = Method::bicgstab});
  flow.solved_by(function_for<T>(flow.A), {.method = Method::gmres, .restart = 12});
}

TEST_CASE("estimated row sizes cost few iterations, and see through penalised rows") {
  const Loaded<double> even(dirichlet_poisson(large_side));
  CHECK(even.solved_by(function_for<double>(even.A)).iterations <=
        even.solved_by(even.A, {Method::cg, Preconditioner::jacobi}).iterations + 5);

  const Triplets poisson = dirichlet_poisson(operator_side);
  const Loaded<double> penalised(
      poisson + diagonal_of(poisson.rows, [](Index k) { return k < operator_side ? 1e12 : 0; }));
  CHECK_MATCHES(solve(function_for<double>(penalised.A), penalised.b),
                whole_numbers<double>(poisson.rows), 1e-6);
}

TEST_CASE("estimated row sizes precondition an operator whose rows are graded") {
  const Triplets poisson = dirichlet_poisson(30);
  const Triplets d = diagonal_of(poisson.rows, [](Index k) { return 1 << (k / 150 * 2); });
  const Loaded<double> graded(d * poisson * d);
  for (const Preconditioner choice : {Preconditioner::jacobi, Preconditioner::chebyshev}) {
    CAPTURE(choice);
    // With a matrix, each iteration with Chebyshev takes twice the products.
    const Index allowed = choice == Preconditioner::chebyshev ? 5 : 3;
    CHECK(graded.solved_by(function_for<double>(graded.A), {Method::cg, choice}).iterations <=
          allowed * graded.solved_by(graded.A, {Method::cg, choice}).iterations);
  }
}

TEST_CASE("Chebyshev stays definite where the estimate of an operator's rows is too low") {
  const auto conductivity = [](Index node) { return 1 << node * node * 7919 % 1013 % 8; };
  const Loaded<double> rough(diffusion(50, 1.0 / 64, [&](Index from, Index to) {
    return static_cast<double>(std::min(conductivity(from), conductivity(to)));
  }));
  const Operator<double> op = function_for<double>(rough.A);
  for (const Method method : {Method::cg, Method::minres}) {
    CAPTURE(method);
    CHECK(3 * rough.solved_by(op, {method, Preconditioner::chebyshev}).iterations <=
          2 * rough.solved_by(op, {method, Preconditioner::jacobi}).iterations);
  }
}

TEST_CASE("an operator may be indefinite, or singular with a null space") {
  const Loaded<double> indefinite(plus_identity(dirichlet_poisson(operator_side), -0.5));
  CHECK(methods_of(indefinite.solved_by(function_for<double>(indefinite.A))) == "cg minres");

  const Loaded<double> neumann(neumann_poisson(operator_side));
  const auto ones = Vector<double>::constant(neumann.a.rows, 1);
  const Operator<double> op = shifted_by<double>(neumann.A, 0);
  neumann.solved_by(op, {.null_space = ones});
  CHECK_ERROR(SolveError, "operator", eval(solve(op, neumann.b + ones)));
}

TEST_CASE_TEMPLATE("an operator may hold loops and solves", T, float, std::complex<double>) {
  const Triplets a = plus_identity(twisted_poisson<T>(6), 4);
  const Sparse<T> A = to_sparse<T>(a);
  const Loaded<T> square(a * a);
  square.solved_by(linear_operator<T>(
      a.rows, a.rows, [&](auto x) { return repeat(2, x, [&](auto y) { return A * y; }); }));

  const Loaded<T> plain(a);
  plain.solved_by(
      linear_operator<T>(a.rows, a.rows, [&](auto x) { return solve(A, square.A * x); }));
  const Factorization<T> F = factorize(A);
  plain.solved_by(
      linear_operator<T>(a.rows, a.rows, [&](auto x) { return solve(F, square.A * x); }));
}

TEST_CASE_TEMPLATE("an operator may be built on another", T, ALL_TYPES) {
  const Triplets a = plus_identity(twisted_poisson<T>(6), 4);
  const Loaded<T> plain(a);
  const Operator<T> inner = function_for<T>(plain.A);
  const auto cube =
      linear_operator<T>(a.rows, a.rows, [&](auto x) { return inner * (inner * (inner * x)); });
  const auto square =
      linear_operator<T>(a.rows, a.rows, [&](auto x) { return solve(inner, cube * x); });
  Loaded<T>(a * a).solved_by(square);
}

TEST_CASE_FIXTURE(InFreshContext, "factors as the preconditioner are not made again") {
  const Loaded<float> system(dirichlet_poisson(operator_side));
  const SolveOptions options{
      .method = Method::cg, .approximate_inverse = factorize(system.A + identity<float>(144) / 64)};
  CHECK(steady_counts_of([&] { system.solved_by(system.A, options); }).numeric_runs == 0);
}

TEST_CASE_FIXTURE(InFreshContext, "operators of one form share their plans") {
  const Triplets a = dirichlet_poisson(operator_side);
  double shift = 1;
  const Statistics counts = steady_counts_of([&] {
    const Loaded<double> wanted(plus_identity(a, ++shift));
    wanted.solved_by(shifted_by<double>(to_sparse<double>(a), shift));
  });
  CHECK(counts.plans_built == 0);
}

TEST_CASE("an operator may capture traced values") {
  const Triplets a = dirichlet_poisson(operator_side);
  const Loaded<double> twice(plus_identity(a, 2));
  const Sparse<double> A = to_sparse<double>(a);
  const auto implicit_step = compile(
      [](auto M, auto b, auto shift) {
        return solve(shifted_by<double>(M, shift), b, {.progress = [](auto&) { return true; }});
      },
      A, twice.b, 1.0);
  const Reference expected = whole_numbers<double>(a.rows);
  CHECK_MATCHES(implicit_step(A, twice.b, 2.0), expected, 1e-8);
  CHECK_MATCHES(implicit_step(identity<double>(2), Vector<double>{2, 4}, 1.0), column({1, 2}),
                1e-8);

  const auto [x, shift] = repeat(2, std::tuple{twice.b, 1.0}, [&](auto, auto s) {
    return std::tuple{solve(shifted_by<double>(A, s), twice.b), s + 1};
  });
  CHECK_MATCHES(x, expected, 1e-8);
}

TEST_CASE("explain shows the iteration with the user's functions, and runs nothing") {
  const Loaded<double> system(dirichlet_poisson(operator_side));
  const Operator<double> op = function_for<double>(system.A.named("K"));
  const Sparse<double> M = eval(diag(system.b)).named("M");
  std::string text;
  const Statistics counts = counts_of([&] {
    text = explain(solve(op, system.b, {.approximate_inverse = M}), {Device::cuda}).text();
  });
  CHECK(counts.plans_built == 0);
  CHECK_VERDICT("the solve", mentions(text, "operator(K cg user"));
  CHECK_VERDICT("its steps", mentions(text, "K.pattern M.pattern while"));
}

TEST_CASE("operators refuse what needs entries, and functions that are no linear map") {
  const Loaded<double> system(dirichlet_poisson(4));
  const Vector<double>& b = system.b;
  const Operator<double> op = shifted_by<double>(system.A, 0);
  const auto made_of = [](auto function) { return linear_operator<double>(16, 16, function); };
  CHECK_ERROR(ShapeError, "apply 16 3", made_of([](auto x) { return slice(x, {0, 3}); }));
  CHECK_ERROR(InputError, "traced", made_of([](auto x) { return x * norm(x).value(); }));
  CHECK_ERROR(InputError, "negative", linear_operator<double>(-1, 2, std::identity{}));
  CHECK_ERROR(ShapeError, "16x16 operator 2", op * Vector<double>{1, 2});
  CHECK_ERROR(InputError, "apply_adjoint", adjoint(op));
  CHECK_ERROR(InputError, "lstsq apply_adjoint", lstsq(op, b));
  CHECK_ERROR(InputError, "entries direct", solve(op, b, {Method::lu}));
  CHECK_ERROR(InputError, "entries amg", solve(op, b, {Method::cg, Preconditioner::amg}));
  CHECK_ERROR(InputError, "not linear", try_solve(made_of([](auto x) { return x + 1; }), b));
  CHECK_ERROR(InputError, "not linear", try_solve(made_of([](auto x) { return abs(x); }), b));
  CHECK_ERROR(InputError, "operator NaN", try_solve(made_of([](auto x) { return sqrt(x); }), b));

  const auto z = cast<Complex>(b);
  const auto turned = [](auto x) { return Complex(0, 1) * x; };
  CHECK_ERROR(InputError, "not linear",
              try_solve(linear_operator<Complex>(16, 16, [](auto x) { return conj(x); }), z));
  CHECK_ERROR(InputError, "apply_adjoint conjugate",
              try_lstsq(linear_operator<Complex>(16, 16, turned, turned), z));
}

TEST_CASE_TEMPLATE("a matrix, an operator or factors serve as the preconditioner", T, ALL_TYPES) {
  const Loaded<T> system(twisted_poisson<T>(operator_side));
  const Sparse<T>& A = system.A;
  const Index plain = system.solved_by(A, {Method::cg}).iterations;
  const auto I = identity<T>(A.rows());
  const auto rest = I - A / 5;
  const auto neumann_series = (I + rest + rest * rest + rest * rest * rest * rest) / 5;
  const auto sweeps = linear_operator<T>(A.rows(), A.rows(), [&](auto r) {
    return repeat(4, r / 5, [&](auto x) { return x + (r - A * x) / 5; });
  });
  const Factorization<T> nearby = factorize(A + I / 64);
  for (SolveOptions options :
       {SolveOptions{.approximate_inverse = neumann_series},
        SolveOptions{.approximate_inverse = sweeps}, SolveOptions{.approximate_inverse = nearby}}) {
    options.method = Method::cg;
    const SolveReport report = system.solved_by(A, options);
    CHECK(preconditioners_of(report) == "user");
    CHECK(3 * report.iterations <= 2 * plain);
  }
  CHECK(
      system.solved_by(function_for<T>(A), {.method = Method::gmres, .approximate_inverse = nearby})
          .iterations <= 10);
}

TEST_CASE("an approximate inverse must fit the system and the other options") {
  const Loaded<double> system(dirichlet_poisson(4));
  const auto with = [&](const SolveOptions& options) { return solve(system.A, system.b, options); };
  const auto I = identity<double>(16);
  CHECK_ERROR(ShapeError, "inverse 3x3 16x16", with({.approximate_inverse = identity<double>(3)}));
  CHECK_ERROR(InputError, "inverse cast", with({.approximate_inverse = identity<float>(16)}));
  CHECK_ERROR(InputError, "approximate_inverse", with({.preconditioner = Preconditioner::user}));
  CHECK_ERROR(InputError, "jacobi approximate_inverse",
              with({.preconditioner = Preconditioner::jacobi, .approximate_inverse = I}));
  CHECK_ERROR(InputError, "direct", with({.method = Method::lu, .approximate_inverse = I}));
  CHECK_ERROR(InputError, "restart 1001", with({.restart = 1001}));
  CHECK_ERROR(InputError, "restart 0", with({.restart = 0}));
  CHECK_ERROR(InputError, "inverse adjoint",
              lstsq(system.A, system.b, {.approximate_inverse = shifted_by<double>(system.A, 0)}));
  CHECK_ERROR(ShapeError, "lstsq guess 16x1 3x1",
              lstsq(slice(system.A, {0, 16}, {0, 3}), system.b, {.initial_guess = system.b}));
}

TEST_CASE_TEMPLATE("lstsq takes an operator, a guess and a preconditioner", T, ALL_TYPES) {
  const Loaded<T> tall(gradient(8, 1, unit<T>));
  const Reference expected = whole_numbers<T>(tall.a.cols);
  const Operator<T> op = function_for<T>(tall.A);
  const double tolerance = 1e3 * epsilon<T>;
  const auto [x, report] = try_lstsq(op, tall.b);
  CHECK(methods_of(report) == "lsmr");
  CHECK_MATCHES(x, expected, tolerance);
  CHECK(try_lstsq(op, tall.b, {.initial_guess = to_vector<T>(expected)}).report.iterations <
        report.iterations);
  const auto scaling = function_for<T>(identity<T>(tall.a.cols) * 4);
  CHECK_MATCHES(lstsq(op, tall.b, {.approximate_inverse = scaling}), expected, tolerance);
}

TEST_CASE_FIXTURE(InFreshContext, "a progress callback follows, cancels or aborts a solve") {
  const Loaded<double> system(dirichlet_poisson(operator_side));
  std::vector<SolveProgress> seen;
  const auto watching = [&](bool goes_on) {
    seen.clear();
    return SolveOptions{.method = Method::cg,
                        .assume = Property::positive_definite,
                        .progress = [&seen, goes_on](const SolveProgress& now) {
                          seen.push_back(now);
                          return goes_on;
                        }};
  };
  const SolveReport report = system.solved_by(system.A, watching(true));
  REQUIRE(seen.size() > 2);
  CHECK(seen.back().iterations == report.iterations);
  CHECK(seen.back().residual < 1e-6 * seen.front().residual);

  CHECK_ERROR(SolveError, "cancelled", eval(solve(system.A, system.b, watching(false))));
  CHECK(seen.size() == 1);

  const auto throwing = [](const SolveProgress&) -> bool { throw std::domain_error("enough"); };
  CHECK_ERROR(std::domain_error, "enough",
              try_solve(system.A, system.b, {.method = Method::cg, .progress = throwing}));
  CHECK(steady_counts_of([&] { system.solved_by(system.A, watching(true)); }).plans_built == 0);
}

TEST_CASE("a progress callback lives as long as its expression or compiled function") {
  const Loaded<double> system(dirichlet_poisson(operator_side));
  const auto calls = std::make_shared<int>(0);
  const auto counted_solve = [&](const Vector<double>& b) {
    const auto count = [calls](const SolveProgress&) { return ++*calls > 0; };
    return solve(system.A, b, {.method = Method::cg, .progress = count});
  };
  const VectorExpr<double> lazy = counted_solve(system.b);
  CHECK(calls.use_count() == 2);
  eval(lazy);
  CHECK(calls.use_count() == 1);
  const int once = *calls;
  CHECK(once > 0);
  {
    const auto compiled = compile(counted_solve, system.b);
    compiled(system.b);
    compiled(system.b);
  }
  CHECK(*calls == 3 * once);
  CHECK(calls.use_count() == 1);
}

}  // namespace
}  // namespace lazysparse::test
