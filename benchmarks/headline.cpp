// x = solve(transpose(A) * A, b) to 1e-10, with no options and the data already on the device.
#include <array>
#include <lazysparse/lazysparse.hpp>
#include <sstream>

#include "benchmarks/eigen_peers.hpp"
#include "benchmarks/generators.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/suites.hpp"

namespace lazysparse::bench {
namespace {

constexpr double easy = 0.1;
constexpr double hard = 0.001;

struct Problem {
  const char* name;
  Grid grid;
  double anchor;
  double first_ms;
  double again_ms;
  const char* cpu_speed = nullptr;
};

constexpr std::array problems{
    Problem{"gradient_100x100_easy", {100, 2}, easy, 4, 2.3},
    Problem{"gradient_316x316_easy", {316, 2}, easy, 4.9, 2.8, "1.3x the fastest peer"},
    Problem{"gradient_1000x1000_easy", {1000, 2}, easy, 13, 10, "1.5x the fastest peer"},
    Problem{"gradient_100x100x100_easy", {100, 3}, easy, 18, 15},
    Problem{"gradient_100x100_hard", {100, 2}, hard, 10, 4},
    Problem{"gradient_316x316_hard", {316, 2}, hard, 24, 6, "level with the fastest peer"},
    Problem{"gradient_1000x1000_hard", {1000, 2}, hard, 70, 18, "2.5x the fastest peer"},
    Problem{"gradient_100x100x100_hard", {100, 3}, hard, 60, 30}};

std::string describe(const SolveReport& report, const std::string& target) {
  std::ostringstream text;
  for (const SolveAttempt& attempt : report.attempts) {
    text << attempt.method << " (" << attempt.preconditioner << "), ";
  }
  text << report.iterations << " iterations, " << target;
  return text.str();
}

/// The same matrix on the host, for the check, and on the device.
struct Operand {
  HostMatrix host;
  Sparse<double> device = {};
};

/// `renew` changes the operand before each solve.
void measure_solves(benchmark::State& state, const Operand& operand,
                    const std::function<void()>& renew, int warm_ups, const std::string& target) {
  const Sparse<double>& A = operand.device;
  const auto host_b = random_vector(operand.host.cols);
  const Vector<double> b(host_b);
  Vector<double> x;
  const auto check = [&] {
    require_close("AᵀAx", multiply_gram(operand.host, x.to_host()), host_b, 1e-10);
  };
  measure(state, {.prepare = renew,
                  .run = [&] { x = solve(transpose(A) * A, b); },
                  .check = check,
                  .warm_ups = warm_ups});

  renew();  // solve gives no report, so one more run of the same kind names the method
  state.SetLabel(describe(try_solve(transpose(A) * A, b).report, target));
}

/// A pattern that the context has never seen. The memory pool and the kernels stay warm.
void solve_first(benchmark::State& state, const Problem& problem) {
  const HostMatrix original = gradient(problem.grid, problem.anchor);
  Operand A{original};
  const auto renew = [&] {
    A.host = unseen_variant(original);
    A.device = upload(A.host);
  };
  measure_solves(state, A, renew, on_gpu() ? 3 : 1,
                 target_label(problem.first_ms, "ms", problem.cpu_speed));
}

/// New weights on a pattern that has been solved with before.
void solve_again(benchmark::State& state, const Problem& problem) {
  Operand A{gradient(problem.grid, problem.anchor)};
  A.device = upload(A.host);
  std::uint64_t seed = 0;
  const auto renew = [&] {
    A.host = gradient(problem.grid, problem.anchor, ++seed);
    A.device.set_values(A.host.values);
  };
  // A solve that turns to multigrid on its second run has its final plans by its sixth.
  measure_solves(state, A, renew, 6, target_label(problem.again_ms, "ms"));
}

}  // namespace

void add_headline_benchmarks() {
  for (const Problem& problem : problems) {
    const auto add = [&](const char* variant, const auto& body) {
      add_benchmark(std::string("headline/") + problem.name + '/' + variant,
                    benchmark::kMillisecond, on_gpu() ? 5 : 1, body);
    };
    add("first", [&](auto& state) { solve_first(state, problem); });
    add("again", [&](auto& state) { solve_again(state, problem); });
    if (on_gpu()) continue;

    add("eigen_cg", [&](auto& state) { eigen_cg(state, gradient(problem.grid, problem.anchor)); });
    if (problem.grid.dimensions == 3) continue;  // a simplicial factorisation would take hours
    add("eigen_ldlt",
        [&](auto& state) { eigen_ldlt(state, gradient(problem.grid, problem.anchor)); });
  }
}

}  // namespace lazysparse::bench
