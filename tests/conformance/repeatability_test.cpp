// Deterministic mode, on values whose sums round differently in each order.
#include "tests/conformance/checks.hpp"
#include "tests/conformance/patterns.hpp"
#include "tests/support/context.hpp"

namespace lazysparse::test {
namespace {

using V = Vector<double>;

Reference results_for(const Triplets& pattern) {
  const auto shape = to_sparse<double>(pattern);
  const Sparse<double> A = assemble(shape, random_normal<double>(std::ssize(pattern.entries), 1));
  const V x = random_normal<double>(A.cols(), 2);
  const V y = A * x;
  const V power_iteration = repeat(20, x, [&](auto z) {
    const auto next = transpose(A) * (A * z);
    return next / norm(next);
  });
  const Sparse<double> tail = slice(A, {1, A.rows()}, {0, A.cols()});
  return fetch(vstack(y, x / dot(y, y), power_iteration, values(transpose(tail) * tail)));
}

TEST_CASE("deterministic mode gives the same bits, whatever ran before") {
  for (const Triplets& pattern : {dirichlet_poisson(100), one_long_row(10'000)}) {
    const ContextScope first(deterministic_context());
    const Reference expected = results_for(pattern);
    CHECK_VERDICT("later runs",
                  matches_on_each_run([&] { return results_for(pattern); }, expected));
    Context::current().clear_caches();
    CHECK_MATCHES(results_for(pattern), expected);

    const ContextScope second(deterministic_context());
    CHECK(results_for(dirichlet_poisson(7)).rows() > 0);
    CHECK_MATCHES(results_for(pattern), expected);
  }
}

TEST_CASE("deterministic mode repeats an iterative solve") {
  const ContextScope scope(deterministic_context());
  const auto solution = [] {
    const auto A = to_sparse<double>(gradient(60, 0.3));
    return solve(transpose(A) * A, random_normal<double>(A.cols(), 3), {.method = Method::cg});
  };
  const Reference first = fetch(solution());
  CHECK_THRICE(solution(), first);
}

}  // namespace
}  // namespace lazysparse::test
