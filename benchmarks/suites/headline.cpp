#include "benchmarks/suites/headline.hpp"

#include <lazysparse/lazysparse.hpp>
#include <sstream>

#include "benchmarks/device.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/registry.hpp"
#include "benchmarks/suites/suites.hpp"
#include "benchmarks/suites/upload.hpp"

namespace lazysparse::bench {
namespace {

std::string describe(const SolveReport& report) {
  std::ostringstream text;
  for (const SolveAttempt& attempt : report.attempts) {
    text << attempt.method << " (" << attempt.preconditioner << "), ";
  }
  text << report.iterations << " iterations";
  return text.str();
}

double input_bytes(const HostMatrix& A) {
  return csr_bytes(A.rows(), A.entries()) + static_cast<double>(A.cols * sizeof(double));
}

/// The same matrix on the host, for the check, and on the device.
struct Operand {
  HostMatrix host = {};
  Sparse<double> device = {};
};

/// `renew` changes the operand before each solve.
void measure_solves(benchmark::State& state, const Operand& operand, const Action& renew,
                    int warm_ups) {
  const Sparse<double>& A = operand.device;
  const Vector<double> b(random_vector(operand.host.cols));
  Vector<double> x;
  library_measure(state)(
      {.prepare = renew,
       .run = [&] { x = solve(transpose(A) * A, b); },
       .check = [&] { require_solution(operand.host, x.to_host(), solve_tolerance); },
       .warm_ups = warm_ups});
  state.counters["input_bytes"] = input_bytes(operand.host);

  renew();  // solve gives no report, so one more run of the same kind names the method
  state.SetLabel(describe(try_solve(transpose(A) * A, b).report));
}

/// A pattern that the context has never seen. The memory pool and the kernels stay warm.
void solve_first(benchmark::State& state, const HostMatrix& original) {
  Operand A{{.cols = original.cols}};
  const auto renew = [&] {
    make_unseen_variant(original, A.host);
    A.device = upload(A.host);
  };
  measure_solves(state, A, renew, on_gpu() ? 3 : 1);
}

/// New weights on a pattern that has been solved with before.
void solve_after(benchmark::State& state, const HostMatrix& original, int earlier_solves) {
  Operand A{original, upload(original)};
  std::uint64_t seed = 0;
  const auto renew = [&] {
    redraw_edges(A.host, ++seed);
    A.device.set_values(A.host.values);
  };
  measure_solves(state, A, renew, earlier_solves);
}

/// A solve that turns to multigrid on its second run has its final plans by its sixth.
constexpr int solves_until_steady = 6;

void solve_again(benchmark::State& state, const HostMatrix& A) {
  solve_after(state, A, solves_until_steady);
}

/// By then an analysis for cuDSS has had the time to pay for itself.
void solve_in_long_run(benchmark::State& state, const HostMatrix& A) { solve_after(state, A, 300); }

/// From the first solve to the steady state, in a context that may hold `multiple` times A and b.
/// Not fitting is a missed target rather than a wrong result, so it is counted and not thrown.
void solve_within(benchmark::State& state, HostMatrix host, double multiple) {
  const ContextScope scope(new_context(static_cast<std::int64_t>(multiple * input_bytes(host))));
  Sparse<double> A = upload(host);
  const Vector<double> b(random_vector(host.cols));
  Vector<double> x;
  std::uint64_t seed = 0;
  bool fits = true;
  const auto renew = [&] {
    redraw_edges(host, ++seed);
    A.set_values(host.values);
  };
  const auto run = [&] {
    try {
      x = solve(transpose(A) * A, b);
    } catch (const OutOfMemory& error) {
      fits = false;
      state.SetLabel(error.what());
    }
  };
  const auto check = [&] {
    if (fits) require_solution(host, x.to_host(), solve_tolerance);
  };
  library_measure(state)(
      {.prepare = renew, .run = run, .check = check, .warm_ups = solves_until_steady});
  state.counters["fits"] = fits ? 1 : 0;
}

Pace headline_pace(const Matrix& matrix) {
  return on_gpu() ? Pace::quick : host_solver_pace(matrix);
}

}  // namespace

void add_headline_tables(const std::vector<Matrix>& files) {
  std::vector<Matrix> matrices;
  for (const bool is_hard : {false, true}) {
    for (const Grid grid : {Grid{100, 2}, Grid{316, 2}, Grid{1000, 2}, Grid{100, 3}}) {
      matrices.push_back(gradient_matrix(grid, is_hard));
    }
    matrices.push_back(gradient_matrix({3162, 2}, is_hard, Origin::tenfold));

    const auto pace = [is_hard](const Matrix& matrix) {
      if (matrix.is_hard != is_hard || matrix.origin == Origin::tenfold) return Pace::absent;
      return std::max(Pace::once, headline_pace(matrix));
    };
    const auto body = [is_hard](benchmark::State& state, const HostMatrix& A) {
      solve_within(state, A, is_hard ? 10 : 5);
    };
    add_library("headline_limited", body, pace);
  }
  for (const char* table : {"headline_first", "headline_again", "headline_limited"}) {
    add_rows(table, matrices);
  }
  for (const Matrix& file : files) {
    for (const char* table : {"headline_first", "headline_again"}) {
      add_rows(table, {anchored_matrix(file)});
    }
  }
  add_library("headline_first", solve_first, headline_pace);
  add_library("headline_again", solve_again, [](const Matrix& matrix) {
    return matrix.origin == Origin::extra ? Pace::absent : headline_pace(matrix);
  });
  // Any of a file's early solves may be the one that invests in factors.
  add_library("headline_again", solve_in_long_run, [](const Matrix& matrix) {
    return matrix.origin == Origin::extra ? Pace::quick : Pace::absent;
  });
  const auto where_factors_can_win = [](const Matrix& matrix) {
    const bool is_small = matrix.origin == Origin::standard && matrix.grid.nodes() <= 10'000;
    return on_gpu() && is_small ? Pace::quick : Pace::absent;
  };
  add_library("headline_again", solve_in_long_run, where_factors_can_win, "lazysparse_long_run");
}

}  // namespace lazysparse::bench
