// Block Jacobi and Chebyshev, each against Jacobi.
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

constexpr Index modest_side = 20;

/// Ties each unknown to its partner in a block of two, with strengths that vary between blocks.
Triplets with_tied_pairs(Triplets a) {
  for (Index row = 0; row < a.rows; ++row) {
    const auto tie = static_cast<double>(4 << (row / 2 % 5));
    add_entry(a, row, row, tie);
    add_entry(a, row, row ^ 1, tie);
  }
  return a;
}

SolveOptions in_pairs(Method method) {
  return {.method = method, .preconditioner = Preconditioner::block_jacobi, .block_size = 2};
}

TEST_CASE_TEMPLATE("block Jacobi and Chebyshev speed up CG", T, ALL_TYPES) {
  const Triplets a = twisted_poisson<T>(modest_side);
  check_halves_iterations<T>(with_tied_pairs(a), in_pairs(Method::cg));
  check_halves_iterations<T>(scaled(a, -1), {Method::cg, Preconditioner::chebyshev});
}

TEST_CASE("Chebyshev's single precision costs at most two iterations, whatever the scale") {
  const Triplets a = dirichlet_poisson(modest_side);
  const auto A = to_sparse<double>(a);
  const Reference x = whole_numbers<double>(a.rows);
  const auto b = to_vector<double>(a * x);
  const SolveOptions options{Method::cg, Preconditioner::chebyshev, 1e-13};
  // A dense matrix gets no copy.
  const Index in_double = try_solve(eval(dense(A)), b, options).report.iterations;
  CHECK(in_double < 20);
  for (const double scale : {1e-200, 1.0, 1e200}) {
    CAPTURE(scale);
    const auto [found, report] = try_solve(eval(scale * A), scale * b, options);
    CHECK(report.iterations <= in_double + 2);
    CHECK_MATCHES(found, x, 1e-11);
  }
}

TEST_CASE("Chebyshev solves parts whose scales differ by more than single precision holds") {
  const Triplets a = dirichlet_poisson(modest_side);
  const auto A = to_sparse<double>(a);
  const auto none = Sparse<double>::zeros(a.rows, a.rows);
  const auto x = to_vector<double>(whole_numbers<double>(a.rows));
  for (const double faint : {1e-11, 1e-50}) {
    CAPTURE(faint);
    const Sparse<double> both = block({{A, none}, {none, faint * A}});
    CHECK_MATCHES(solve(both, eval(both * vstack(x, x)), {Method::cg, Preconditioner::chebyshev}),
                  fetch(vstack(x, x)), 1e-7);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "a dominant diagonal starts with Jacobi") {
  const auto A = to_sparse<double>(dirichlet_poisson(large_side));
  const auto b = to_vector<double>(whole_numbers<double>(A.rows()));
  std::vector<double> shifts(A.rows(), 4);
  shifts[A.rows() / 2 + 3] = 0;
  CHECK(preconditioners_of(try_solve(A + diag(Vector<double>(shifts)), b).report) == "jacobi");
  CHECK(preconditioners_of(try_solve(A, b).report) == "chebyshev");
}

TEST_CASE_FIXTURE(InFreshContext, "a graph with a hub starts with Jacobi") {
  Triplets a = dirichlet_poisson(large_side);
  for (Index node = 1; node < 200; ++node) {
    for (const auto& [from, to] : {std::pair<Index, Index>{0, node}, {node, 0}}) {
      add_entry(a, from, to, -1);
      add_entry(a, from, from, 1);
    }
  }
  const auto b = to_vector<double>(whole_numbers<double>(a.rows));
  CHECK(try_solve(to_sparse<double>(a), b).report.attempts.front().preconditioner ==
        Preconditioner::jacobi);
}

TEST_CASE("Jacobi follows at once where Chebyshev has no room") {
  const Triplets a = dirichlet_poisson(60);
  int stood_in = 0;
  for (const Index kilobytes : {160, 180, 200}) {
    const Context tight = Context::cpu({.memory_limit = 4000 << 10});
    const ContextScope scope(tight);
    const auto A = to_sparse<double>(a);
    const auto b = to_vector<double>(whole_numbers<double>(a.rows));
    const auto ballast = ballast_up_to((4000 - kilobytes) << 10);
    const std::string tried = preconditioners_of(try_solve(A, b).report);
    CAPTURE(tried);
    CHECK((tried == "chebyshev" || tried.starts_with("chebyshev jacobi")));
    stood_in += tried == "chebyshev" ? 0 : 1;
  }
  CHECK(stood_in > 0);
}

TEST_CASE("block Jacobi and Chebyshev speed up MINRES and BiCGStab") {
  const Triplets flow = convection_diffusion(modest_side, 0.125);
  check_halves_iterations<double>(with_tied_pairs(flow), in_pairs(Method::bicgstab));
  check_halves_iterations<double>(dirichlet_poisson(modest_side),
                                  {Method::minres, Preconditioner::chebyshev});
}

TEST_CASE("block Jacobi refuses blocks that do not fit or are singular") {
  const auto A =
      to_sparse<double>(sparse_rows({{1, 1, 1, 0}, {1, 1, 0, 1}, {1, 0, 3, 0}, {0, 1, 0, 2}}));
  const Vector<double> b{1, 2, 3, 4};
  SolveOptions options = in_pairs(Method::bicgstab);
  CHECK_ERROR(SolveError, "broke down block_jacobi", eval(solve(A, b, options)));
  options.block_size = 3;
  CHECK_ERROR(ShapeError, "4 block_size 3", solve(A, b, options));
  options.block_size = 0;
  CHECK_ERROR(InputError, "block_size 0", solve(A, b, options));
}

}  // namespace
}  // namespace lazysparse::test
