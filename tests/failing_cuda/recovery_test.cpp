// The CUDA back end after each of its allocations, launches and calls to a vendor's library fails.
#include "tests/failing_cuda/sabotage.hpp"
#include "tests/support/context.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

struct EndOfSabotage {
  ~EndOfSabotage() { sabotage.countdown = nullptr; }
};

void check_on_gpu(const Triplets& a, const Reference& expected, const Work& work) {
  const EndOfSabotage end;
  const std::int64_t objects_before = sabotage.live_objects;
  const auto open = [](Countdown& countdown) {
    sabotage.countdown = &countdown;
    return fresh_context();
  };
  check_every_fault(open, a, expected, work);
  CHECK(sabotage.live_objects == objects_before);
}

void check_solve_on_gpu(const Triplets& a, const SolveOptions& options) {
  check_on_gpu(a, whole_numbers<double>(a.cols),
               [&](auto A, auto x) { return solve(A, A * x, options); });
}

TEST_CASE("faults in pattern work") {
  const Triplets a = dirichlet_poisson(4);
  check_on_gpu(a, (transpose(a) * a + a) * whole_numbers<double>(a.cols),
               [](auto A, auto x) { return eval(transpose(A) * A + A) * x; });
}

TEST_CASE("faults on side streams and in the graph of a loop") {
  const Triplets a = dirichlet_poisson(4);
  const Reference u = whole_numbers<double>(a.cols);
  check_on_gpu(a, u + a * u * 9.0 + sum(u) * u, [](auto A, auto x) {
    return repeat(8, x, [&](auto y) { return A * x + y; }) + sum(x) * x + transpose(A) * x;
  });
}

TEST_CASE("faults in dense products") {
  const Triplets a = dirichlet_poisson(4);
  check_on_gpu(a, a * (a * (a * whole_numbers<double>(a.cols))), [](auto A, auto x) {
    const Dense<double> D = dense(A);
    return eval(eval(A * D) * D) * x;
  });
}

TEST_CASE("faults in dense factors") { check_solve_on_gpu(dirichlet_poisson(4), {Method::lu}); }

TEST_CASE("faults in sparse Cholesky factors") {
  const Triplets a = dirichlet_poisson(large_side);
  check_solve_on_gpu(a, {Method::cholesky});
  const auto x = solve(to_sparse<double>(a), Vector<double>::zeros(a.rows), {Method::cholesky});
  const bool has_cudss = contains(explain(x).text(), "cudssExecute");
  CHECK(sabotage.failed_functions.contains(has_cudss ? "cudssExecute" : "cusolverSpDcsrcholSolve"));
}

TEST_CASE("faults in sparse LU factors") {
  check_solve_on_gpu(dirichlet_poisson(large_side), {Method::lu});
}

TEST_CASE("faults in an iteration with incomplete factors") {
  check_solve_on_gpu(dirichlet_poisson(4), {Method::cg, Preconditioner::ic});
}

TEST_CASE("faults in multigrid") {
  check_solve_on_gpu(dirichlet_poisson(10), {Method::cg, Preconditioner::amg});
}

TEST_CASE("faults in a tridiagonal solve with many columns") {
  const Triplets a = dirichlet_poisson(5);
  check_on_gpu(a, whole_numbers<double>(a.cols), [](auto A, auto x) {
    const Sparse<double> bands = triu(tril(A, 1), -1);
    return eval(solve(bands, dense(bands), {Method::tridiagonal})) * x;
  });
}

TEST_CASE("faults in least squares") {
  const Triplets a = dirichlet_poisson(4);
  check_on_gpu(a, whole_numbers<double>(a.cols), [](auto A, auto x) { return lstsq(A, A * x); });
}

TEST_CASE("a kernel that fails to compile is interpreted, and others are still compiled") {
  const Scratch empty;
  const ScopedVariable cache("LAZYSPARSE_CACHE_DIR", empty.folder());
  const Context context = fresh_context();
  const ContextScope scope(context);
  // The process remembers its kernels, so no other case has one in single precision.
  const Triplets a = dirichlet_poisson(4);
  const Reference u = whole_numbers<float>(a.cols);
  const Sparse<float> A = to_sparse<float>(a);
  const Vector<float> x = to_vector<float>(u);

  sabotage.compilation_fails = true;
  CHECK_THRICE(repeat(8, x, [&](auto y) { return A * x + y; }), u + a * u * 8.0);
  sabotage.compilation_fails = false;
  CHECK(sabotage.refused_compilations > 0);
  CHECK(context.statistics().kernels_not_compiled > 0);
  CHECK(context.statistics().kernels_compiled == 0);

  CHECK_THRICE(repeat(2, x, [&](auto y) { return A * y - y; }), a * (a * u - u) - (a * u - u));
  CHECK(context.statistics().kernels_compiled > 0);
}

}  // namespace
}  // namespace lazysparse::test
