// One iteration of unpreconditioned CG, written as a user would write it with iterate.
#include <array>
#include <lazysparse/lazysparse.hpp>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include "benchmarks/generators.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/suites.hpp"

namespace lazysparse::bench {
namespace {

struct CgWorkload {
  const char* name;
  Grid grid;
  double iteration_us;
};

constexpr std::array cg_workloads{
    CgWorkload{"5pt_100x100", {100, 2}, 8}, CgWorkload{"5pt_316x316", {316, 2}, 9},
    CgWorkload{"5pt_1000x1000", {1000, 2}, 38}, CgWorkload{"7pt_160x160x160", {160, 3}, 205}};

struct Iterate {
  Vector<double> x;
  Vector<double> residual;
  Scalar<double> residual_squared;
};

/// The convergence test is paid for as in a real solve, but only an exact answer would meet it.
Iterate run_cg(const Sparse<double>& A, const Vector<double>& b, int iterations) {
  const auto [solution, residual, direction, residual_squared] = iterate(
      std::tuple{Vector<double>::zeros(b.size()), b, b, dot(b, b)},
      [](const auto&, const auto&, const auto&, const auto& rho) { return rho > 0.0; },
      [&](const auto& x, const auto& r, const auto& p, const auto& rho) {
        const auto q = A * p;
        const auto alpha = rho / dot(p, q);
        const auto next_r = r - alpha * q;
        const auto next_rho = dot(next_r, next_r);
        return std::tuple{x + alpha * p, next_r, next_r + (next_rho / rho) * p, next_rho};
      },
      {.max_iterations = iterations, .stop_at_limit = true});
  return {solution, residual, residual_squared};
}

std::vector<double> host_cg(const HostMatrix& A, const std::vector<double>& b, int iterations) {
  const auto inner = [](const auto& u, const auto& v) {
    return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
  };
  std::vector<double> x(b.size());
  std::vector<double> r = b;
  std::vector<double> p = b;
  for (int k = 0; k < iterations; ++k) {
    const auto q = multiply(A, p);
    const double rho = inner(r, r);
    const double alpha = rho / inner(p, q);
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
    }
    const double beta = inner(r, r) / rho;
    for (std::size_t i = 0; i < x.size(); ++i) p[i] = r[i] + beta * p[i];
  }
  return x;
}

void cg_iteration(benchmark::State& state, const CgWorkload& workload) {
  const HostMatrix host = stencil(workload.grid, Neighbours::along_axes);
  const auto host_b = random_vector(host.cols);
  const Sparse<double> A = upload(host);
  const Vector<double> b(host_b);

  // Rounding drives two CG runs apart, so only the first iterates can be compared.
  constexpr int compared = 5;
  require_close("x", run_cg(A, b, compared).x.to_host(), host_cg(host, host_b, compared), 1e-9);

  const int iterations = on_gpu() ? 400 : 20;
  Iterate last;
  const auto check = [&] {
    if (!(last.residual_squared.value() > 0)) throw std::runtime_error("CG stopped early");
    auto sum = multiply(host, last.x.to_host());
    const auto residual = last.residual.to_host();
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += residual[i];
    require_close("Ax + r", sum, host_b, 1e-9);
  };
  measure(
      state,
      {.run = [&] { last = run_cg(A, b, iterations); }, .check = check, .operations = iterations});
  state.SetLabel(target_label(workload.iteration_us, "us"));
}

}  // namespace

void add_cg_iteration_benchmarks() {
  for (const CgWorkload& workload : cg_workloads) {
    add_benchmark(std::string("cg_iteration/") + workload.name, benchmark::kMicrosecond, 5,
                  [&](auto& state) { cg_iteration(state, workload); });
  }
}

}  // namespace lazysparse::bench
