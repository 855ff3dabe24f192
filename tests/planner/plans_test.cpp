// The plans of typical expressions, against the text in plans/. After a change to the planner, run
// with LAZYSPARSE_UPDATE_PLANS=1 and read the difference.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <lazysparse/lazysparse.hpp>
#include <sstream>

#include "tests/conformance/generator.hpp"
#include "tests/conformance/patterns.hpp"
#include "tests/conformance/transfer.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

std::filesystem::path plans_folder() { return environment("LAZYSPARSE_PLANS"); }

std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// The plan for the CPU, then that for a GPU.
template <class Subject>
void check_plans(const std::string& name, const Subject& subject, bool repeated = false) {
  const std::string plans = explain(subject, {.target = Device::cpu, .repeated = repeated}).text() +
                            "\n" +
                            explain(subject, {.target = Device::cuda, .repeated = repeated}).text();
  const auto file = plans_folder() / (name + ".txt");
  if (!environment("LAZYSPARSE_UPDATE_PLANS").empty()) std::ofstream(file) << plans;
  CAPTURE(file);
  CHECK(plans == text_of(file));
}

Vector<double> named_vector(std::int64_t size, std::string_view name) {
  return Vector<double>(std::vector<double>(size, 1)).named(name);
}

TEST_CASE("typical expressions keep their plans" * doctest::test_suite("planner")) {
  const ContextScope scope(Context::cpu({.memory_limit = std::int64_t{1} << 32}));
  const Triplets edges = gradient(100, 0.1);
  const auto A = to_sparse<double>(edges).named("A");
  const auto K = eval(transpose(A) * A).named("K");
  const auto P = eval(slice(K, {0, K.rows()}, {0, K.cols(), 4})).named("P");
  const auto x = named_vector(A.cols(), "x");
  const auto b = named_vector(A.cols(), "b");
  const auto w = named_vector(A.rows(), "w");
  const auto lambda = Scalar<double>(0.5).named("lambda");

  check_plans("headline", solve(transpose(A) * A, b));
  check_plans("gram_matrix", transpose(A) * A);
  check_plans("repeated_gram_matrix", transpose(A) * A, true);
  check_plans(
      "repeated_dense_times_sparse",
      to_dense<double>(Generator(1, false).dense(64, K.rows())).named("D") * eval(K * K).named("M"),
      true);
  check_plans("gram_times_vector", transpose(A) * A * x);
  check_plans("diagonal_of_product", diagonal(transpose(A) * A));
  check_plans("trace_of_product", trace(K * K));
  check_plans("damped_normal_matrix",
              transpose(A) * diag(w) * A + lambda * identity<double>(A.cols()));
  check_plans("galerkin_product", transpose(P) * K * P);
  check_plans("residual_and_norm", std::tuple{b - K * x, norm(b - K * x)});
  check_plans("independent_branches", norm(w) * x + norm(x) * b);
  check_plans("transposed_sum", transpose(2 * transpose(K) + P * transpose(P)) * x);

  const auto [rank, change] = iterate(
      std::tuple{x, Scalar<double>(1)}, [](auto, auto step) { return step > 1e-12; },
      [&](auto now, auto) {
        const auto next = 0.85 * (K * now) + b / sum(b);
        return std::tuple{next, norm(next - now)};
      });
  check_plans("page_rank", rank);

  const std::string shown = explain(norm(b - K.named("A") * x), {.target = Device::cuda}).text();
  CHECK(text_of(plans_folder() / "../../../README.md").find(shown) != std::string::npos);
}

}  // namespace
}  // namespace lazysparse::test
