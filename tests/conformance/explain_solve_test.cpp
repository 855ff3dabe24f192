// What a plan says of a solve, against what the solve then does.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/plan_json.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

struct ExplainedSolve : InFreshContext {
  Sparse<double> A = to_sparse<double>(dirichlet_poisson(large_side)).named("A");
  Vector<double> b = Vector<double>(std::vector<double>(A.rows(), 1)).named("b");
};

std::string shown_method(const Explanation& plan) {
  const auto note = step_of(json_of(plan), "solve")["notes"].back().get<std::string>();
  return note.substr(note.find("those of ") + 9);
}

TEST_CASE_FIXTURE(ExplainedSolve, "every method shows its steps, with costs marked as estimates") {
  const auto check = [](const auto& expression, std::string_view method, std::string_view kind) {
    CAPTURE(method);
    for (const Device target : {Device::cpu, Device::cuda}) {
      const Explanation plan = explain(expression, {target});
      const Json whole = json_of(plan);
      CHECK(shown_method(plan) == method);
      CHECK(steps_of(whole, kind).size() == 1);
      CHECK(whole["totals"]["launches"]["estimated"] == true);
      CHECK(whole["totals"]["bytes_moved"]["value"] > 100'000);
      CHECK(whole["totals"]["peak_bytes"]["value"] > 30'000);
    }
  };
  check(solve(A, b), "cg with chebyshev", "loop");
  check(solve(A, b, {Method::cg}), "cg with jacobi", "loop");
  check(solve(A, b, {Method::cholesky}), "cholesky", "factor");
  check(solve(A, b, {Method::lu}), "lu", "substitute");
  check(solve(A, b, {Method::qr}), "qr", "factor");
  check(solve(A, b, {Method::cg, Preconditioner::amg}), "cg with amg", "coarsen");
  check(solve(A, b, {Method::gmres, Preconditioner::ilu}), "gmres with ilu", "factor");
  check(solve(eval(tril(A)), b), "triangular", "solve_triangle");
  check(solve(eval(triu(tril(A, 1), -1)), b), "tridiagonal", "substitute");
  check(lstsq(A, b, {Method::lsmr}), "lsmr", "iterate");
  check(lstsq(A, b, {Method::lu}), "lu", "factor");
}

TEST_CASE_FIXTURE(ExplainedSolve, "dense factors on a GPU show cuSOLVER's buffer query") {
  const auto small = to_sparse<double>(dirichlet_poisson(small_side));
  const auto load = Vector<double>::constant(small.rows(), 1);
  const Json plan = json_of(explain(solve(small, load), {Device::cuda}));
  CHECK(step_of(plan, "factor")["calls"] ==
        Json{"cusolverDnXpotrf_bufferSize", "cusolverDnXpotrf"});
  CHECK(step_of(plan, "substitute")["routine"] == "cusolverDnXpotrs");
}

TEST_CASE("a GPU's plan names the tridiagonal routine that suits the columns") {
  const auto has_band_kernels = [](Index side, Index columns) {
    const Sparse<double> A = triu(tril(to_sparse<double>(dirichlet_poisson(side)), 1), -1);
    const auto B = Dense<double>::zeros(A.rows(), columns);
    const auto routine =
        step_of(json_of(explain(solve(A, B), {Device::cuda})), "substitute")["routine"]
            .get<std::string>();
    CHECK(routine.ends_with("cusparse gtsv2"));
    return routine.starts_with("band kernels");
  };
  CHECK_FALSE(has_band_kernels(10, 2));
  CHECK(has_band_kernels(10, 100) == !is_vendor_only_mode());
  // No block has enough of these columns for 8,281 rows.
  CHECK_FALSE(has_band_kernels(91, 1100));
}

TEST_CASE_FIXTURE(ExplainedSolve, "a plan knows which factors the cache holds") {
  const auto is_cached = [](const Explanation& plan, std::string_view kind) {
    return step_of(json_of(plan), kind)["cached"].get<bool>();
  };
  const auto by_factors = [&] { return solve(A, b, {Method::cholesky}); };
  CHECK_FALSE(is_cached(explain(by_factors()), "analyse"));
  eval(by_factors());
  CHECK(is_cached(explain(by_factors()), "factor"));
  CHECK(steady_counts_of([&] { eval(by_factors()); }).numeric_runs == 0);

  A = 2 * A;
  CHECK(is_cached(explain(by_factors()), "analyse"));
  CHECK_FALSE(is_cached(explain(by_factors()), "factor"));
  const auto F = factorize(A);
  CHECK(is_cached(explain(solve(F, b)), "factor"));
  const auto G = factorize(eval(A + tril(A)));
  CHECK(shown_method(explain(solve(F, b))) == "cholesky");
  CHECK(is_cached(explain(solve(F, b)), "factor"));
  CHECK(shown_method(explain(solve(G, b))) == "lu");
  CHECK(json_of(explain(solve(F, b)))["written"]["text"].get<std::string>().starts_with(
      "solve(factorize("));
  Context::current().clear_caches();
  CHECK_FALSE(is_cached(explain(solve(F, b)), "factor"));
}

TEST_CASE("a plan shows the method that a pattern has settled on") {
  const ContextScope scope(Context::cpu());  // where factors are cheap, and history counts
  const auto poisson = to_sparse<double>(dirichlet_poisson(large_side));
  const Sparse<double> plate = poisson * poisson;
  const Vector<double> b = plate * to_vector<double>(whole_numbers<double>(plate.rows()));
  CHECK(decisions_on(explain(solve(plate, b)), "method")
            .starts_with("cg with jacobi first | cholesky"));
  eval(solve(plate, b));
  const Explanation next = explain(solve(plate, b));
  CHECK(shown_method(next) == "cholesky");
  CHECK(decisions_on(next, "method").starts_with("cholesky | cg with jacobi | it solved"));
  CHECK(methods_of(try_solve(plate, b).report) == "cholesky");
}

TEST_CASE_FIXTURE(ExplainedSolve, "what is shown as written means what was written") {
  const auto written = [](const auto& expression) {
    return json_of(explain(expression))["written"]["text"].template get<std::string>();
  };
  CHECK(written(1.00000001 * b) == "1.00000001 * b");
  CHECK(written(0.1F * cast<float>(b)) == "0.1 * cast<float>(b)");
  CHECK(written(-(-b) * dot(b, b)) == "dot(b, b) * -(-b)");
  CHECK(written(random_uniform<double>(5, 7)) == "random_uniform(5, 7, 0)");
  CHECK(written(lstsq(A, b, {.damping = 2})) == "lstsq(A, b, {.damping = 2})");
  CHECK(written(solve(A, b, {.method = Method::cg, .max_iterations = 9, .initial_guess = b})) ==
        "solve(A, b, {.method = cg, .max_iterations = 9, .initial_guess = b})");
  CHECK(written(b.named("%1") + b) == "\"%1\" + b");

  const Vector<double> t1 = eval(2 * b).named("t1");
  const Json kernel = step_of(json_of(explain(hadamard(exp(t1), exp(t1)))), "fused");
  CHECK(kernel["work"][0] == "t2 = exp(t1)");
}

TEST_CASE_FIXTURE(ExplainedSolve, "the total of the workspace is at least that of any step") {
  const Json plan = json_of(explain(transpose(A) * A, {Device::cuda}));
  CHECK(step_of(plan, "transpose")["workspace_bytes"]["value"] > 0);
  for (const Json& step : steps_of(plan)) {
    CHECK(step["workspace_bytes"]["value"] <= plan["totals"]["workspace_bytes"]["value"]);
  }
}

TEST_CASE_FIXTURE(ExplainedSolve, "the totals of a profile count every iteration") {
  const Json plan = json_of(profile(repeat(100, b, [](auto y) { return sin(y); })));
  CHECK(plan["totals"]["bytes_moved"]["value"] >= b.size() * 16 * 100);
  CHECK(plan["totals"]["launches"]["value"] >= 100);
}

}  // namespace
}  // namespace lazysparse::test
