// The wording of plans is free to change, so only what a reader must find in them is checked.
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"

namespace lazysparse::test {
namespace {

struct Explained : InFreshContext {
  Triplets a = gradient(12, 1);
  Sparse<double> A = to_sparse<double>(a).named("Jacobian");
  Vector<double> b = Vector<double>(std::vector<double>(a.cols, 1)).named("load");
};

void check_plan(const Explanation& plan, std::string_view words) {
  CHECK_VERDICT("the plan", mentions(plan.text(), words));
  CHECK(nlohmann::json::accept(plan.json()));
  std::ostringstream streamed;
  streamed << plan;
  CHECK(streamed.str() == plan.text());
}

TEST_CASE_FIXTURE(Explained, "explain runs nothing, for either device, present or not") {
  const auto gram = transpose(A) * A;
  const auto x = solve(gram, b);
  const auto loop = iterate(
      b, [](auto y) { return norm(y) > 1; }, [&](auto y) { return 0.01 * (gram * y); });
  const Statistics counts = counts_of([&] {
    for (const auto& [device, name] : {std::pair{Device::cpu, "cpu"}, {Device::cuda, "cuda"}}) {
      const std::string words = std::string(name) + " Jacobian load 144";
      check_plan(explain(x, {.target = device}), words + " solve");
      check_plan(explain(loop, {.target = device}), words);
      check_plan(explain(std::tuple{gram, sum(b)}, {.target = device}), words);
    }
  });
  CHECK(counts.symbolic_runs + counts.numeric_runs == 0);
  CHECK(counts.device_allocations + counts.kernels_compiled == 0);
  CHECK_MATCHES(gram * x, fetch(b), 1e-8);
}

TEST_CASE_FIXTURE(Explained, "a plan is for the expression's own device, unless told otherwise") {
  CHECK(explain(A * b).text() == explain(A * b, {.target = A.context().device()}).text());
}

TEST_CASE_FIXTURE(Explained, "what would fail when run can be explained") {
  check_plan(explain(solve(0 * (transpose(A) * A), b)), "solve");
  check_plan(explain(random_uniform<double>(Index{1} << 40, 1)), "random");
}

TEST_CASE_FIXTURE(Explained, "a value and a compiled function can be explained") {
  check_plan(explain(A), "Jacobian");
  const auto product = compile([](auto M, auto x) { return M * x; }, A, b);
  check_plan(explain(product), "144");
  CHECK_MATCHES(product(identity<double>(37), Vector<double>::zeros(37)), dense(no_entries(37, 1)));
  check_plan(explain(product, {.target = Device::cuda}), "37 cuda");
}

TEST_CASE_FIXTURE(Explained, "any name is safe in JSON") {
  check_plan(explain(A * b.named("a \"quoted\" \\ name")), "quoted");
}

}  // namespace
}  // namespace lazysparse::test
