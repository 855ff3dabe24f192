// The systems of real applications, with no options.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"
#include "tests/support/model_problems.hpp"

namespace lazysparse::test {
namespace {

template <class T>
void check_model_problem(const ModelProblem& problem) {
  const Index size = std::ssize(problem.rhs);
  const Triplets a{size,
                   size,
                   {problem.rows.begin(), problem.rows.end()},
                   {problem.columns.begin(), problem.columns.end()},
                   problem.entries};
  const Reference b = tabulate(size, [&](Index i) { return problem.rhs[i]; });
  const auto solved = try_solve(to_sparse<T>(a), to_vector<T>(b));
  CAPTURE(solved.report);
  CHECK(solved.report.converged);
  CHECK(relative_residual(a, fetch(solved.x), b) <= default_tolerance<T>);
  // A part along a null vector would be far larger than the least eigenvalue allows.
  CHECK(norm(solved.x).value() <= 10 * static_cast<double>(size) * norm_of(b));
}

void check_model_problems(int side) {
  for (const ProblemKind& kind : problem_kinds()) {
    CAPTURE(kind.name);
    const InFreshContext context;
    const ModelProblem problem = kind.make(side);
    REQUIRE(std::ssize(problem.rhs) >= Index{side} * side);
    kind.is_complex ? check_model_problem<Complex>(problem) : check_model_problem<double>(problem);
  }
}

TEST_CASE("model problems just beyond the small size are solved") { check_model_problems(50); }

TEST_CASE("model problems of 250,000 unknowns are solved" * doctest::test_suite("large")) {
  check_model_problems(500);
}

TEST_CASE("right-hand sides may outnumber the blocks of a launch grid" *
          doctest::test_suite("large")) {
  const InFreshContext context;
  const auto row = [](int seed) { return random_uniform<double>(1'100'000, seed); };
  const Dense<double> X = transpose(hstack(row(1), row(2), row(3)));
  const std::array systems{
      std::pair{Method::triangular, sparse_rows({{2, 0, 0}, {1, 4, 0}, {1, 1, 2}})},
      std::pair{Method::tridiagonal, sparse_rows({{2, 1, 0}, {1, 4, 1}, {0, 1, 2}})},
      std::pair{Method::lu, sparse_rows({{2, 0, 1}, {1, 4, 0}, {1, 1, 2}})}};
  for (const auto& system : systems) {
    const auto A = to_sparse<double>(system.second);
    const Dense<double> solved = solve(A, A * X, {.method = system.first});
    CHECK(max_value(abs(solved - X)).value() < 1e-12);
  }
}

TEST_CASE("a million unknowns in single precision are solved to rounding" *
          doctest::test_suite("large")) {
  const InFreshContext context;
  const auto A = to_sparse<float>(dirichlet_poisson(1000));
  const auto [x, report] = try_solve(A, Vector<float>::constant(A.rows(), 1));
  CHECK(report.converged);
  CHECK(report.limited_by_rounding);
  const Vector<double> exact = solve(cast<double>(A), Vector<double>::constant(A.rows(), 1));
  CHECK(norm(cast<double>(x) - exact).value() <= 4 * epsilon<float> * norm(exact).value());
}

TEST_CASE("multigrid takes at most 30 iterations on weighted gradients" *
          doctest::test_suite("large")) {
  using S = Sparse<double>;
  for (const auto& grid : {std::pair<Index, int>{100, 2}, {316, 2}, {1000, 2}, {100, 3}}) {
    const Index side = grid.first;
    const int dimensions = grid.second;
    const S line = slice(identity<double>(side), {1, side}, {0, side}) -
                   slice(identity<double>(side), {0, side - 1}, {0, side});
    S edges = line;
    for (int d = 1; d < dimensions; ++d) {
      edges =
          vstack(kron(identity<double>(side), edges), kron(line, identity<double>(edges.cols())));
    }
    edges = diag(0.5 + 0.5 * random_uniform<double>(edges.rows(), 1)) * edges;
    const Vector<double> b = random_uniform<double>(edges.cols(), 2) - 0.5;
    for (const double anchor : {0.1, 0.001}) {
      CAPTURE(side);
      CAPTURE(dimensions);
      CAPTURE(anchor);
      const S A = vstack(edges, anchor * identity<double>(edges.cols()));
      const SolveReport report =
          try_solve(transpose(A) * A, b, {Method::cg, Preconditioner::amg}).report;
      CHECK(report.converged);
      CHECK(report.iterations <= 30);
    }
    Context::current().clear_caches();
  }
}

}  // namespace
}  // namespace lazysparse::test
