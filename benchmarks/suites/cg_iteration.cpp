#include "benchmarks/suites/cg_iteration.hpp"

#include <lazysparse/lazysparse.hpp>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include "benchmarks/device.hpp"
#include "benchmarks/registry.hpp"
#include "benchmarks/suites/suites.hpp"
#include "benchmarks/suites/upload.hpp"

namespace lazysparse::bench {
namespace {

double inner(const std::vector<double>& u, const std::vector<double>& v) {
  return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
}

/// Rounding drives two CG runs apart, so only an early iterate can be compared.
struct EarlyIterate {
  explicit EarlyIterate(const HostMatrix& A) : b(random_vector(A.cols)), x(b.size()) {
    std::vector<double> r = b;
    std::vector<double> p = b;
    double rho = inner(r, r);
    for (int k = 0; k < fewest_cg_iterations; ++k) {
      const auto q = multiply(A, p);
      const double alpha = rho / inner(p, q);
      for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
      }
      const double old_rho = std::exchange(rho, inner(r, r));
      for (std::size_t i = 0; i < x.size(); ++i) p[i] = r[i] + rho / old_rho * p[i];
    }
  }

  std::vector<double> b;
  std::vector<double> x;
};

/// As a user would write it. The convergence test is paid for as in a real solve, but only an
/// exact answer would meet it.
auto cg_loop(const Sparse<double>& A, const Vector<double>& b, int iterations) {
  return iterate(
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
}

Vector<double> written_cg(const Sparse<double>& A, const Vector<double>& b, int iterations) {
  const auto end = cg_loop(A, b, iterations);
  const auto [x, rho] = eval(std::get<0>(end), std::get<3>(end));
  if (!(rho.value() > 0)) throw std::runtime_error("CG stopped early");
  return x;
}

Vector<double> built_in_cg(const Sparse<double>& A, const Vector<double>& b, int iterations) {
  const auto [x, report] = try_solve(A, b,
                                     {.method = Method::cg,
                                      .preconditioner = Preconditioner::none,
                                      .tolerance = 1e-14,
                                      .max_iterations = iterations,
                                      .check = false});
  if (report.iterations != iterations) throw std::runtime_error("CG stopped early");
  return x;
}

Body library_cg(Vector<double> (*cg)(const Sparse<double>&, const Vector<double>&, int)) {
  return [cg](benchmark::State& state, const HostMatrix& host) {
    const Sparse<double> A = upload(host);
    const Vector<double> b(random_vector(host.cols));
    Vector<double> x;
    measure_cg(
        state, library_measure(state), host, [&](int iterations) { x = cg(A, b, iterations); },
        [&] { return x.to_host(); });
  };
}

}  // namespace

void measure_cg(benchmark::State& state, const Measure& measure, const HostMatrix& A,
                const std::function<void(int)>& run,
                const std::function<std::vector<double>()>& read_x) {
  const auto& early = shared_in_row<EarlyIterate>(A);
  const int iterations = fewest_cg_iterations * (on_gpu() ? 20 : 3);
  const auto short_run = [&] { run(fewest_cg_iterations); };
  const auto energy = [&](const std::vector<double>& x) {
    return inner(x, multiply(A, x)) / 2 - inner(x, early.b);
  };
  const auto check = [&] {
    if (!(energy(read_x()) < energy(early.x))) throw std::runtime_error("CG made no progress");
    short_run();
    require_close("x", read_x(), early.x, 1e-9);
  };
  measure({.run = [&] { run(iterations); },
           .check = check,
           .discount = short_run,
           .operations = iterations - fewest_cg_iterations});
  // With its updates fused as far as they can be, an iteration moves ten vectors.
  state.counters["bytes"] = csr_bytes(A.rows(), A.entries()) + 10.0 * sizeof(double) * A.cols;
}

void add_cg_iteration_table() {
  for (const Grid grid : {Grid{100, 2}, Grid{316, 2}, Grid{1000, 2}, Grid{160, 3}}) {
    add_rows("cg_iteration", {stencil_matrix(grid, Neighbours::along_axes, Origin::extra)});
  }
  add_rows("cg_iteration", {mesh_matrix(), shuffled_mesh_matrix()});
  add_rows("cg_iteration", {stencil_matrix({3162, 2}, Neighbours::along_axes, Origin::tenfold)});
  const auto pace = [](const Matrix& matrix) {
    return on_gpu() || matrix.grid.nodes() < 1'000'000 ? Pace::quick : Pace::slow;
  };
  add_library("cg_iteration", library_cg(written_cg), pace);
  add_library("cg_iteration", library_cg(built_in_cg), pace, "lazysparse_built_in");
}

}  // namespace lazysparse::bench
