// Times solve's own choice beside every method that can be named, as a Markdown table.
// Usage: lazysparse_choices [--all] [--side=N] [--only=NAME] [FILE.mtx...]
// Without files it takes the model problems, with N * N unknowns. --all lists every method's times.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <lazysparse/context.hpp>
#include <span>
#include <sstream>

#include "benchmarks/choices/problem.hpp"

namespace lazysparse::bench {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double first_target = 3;
constexpr double steady_target = 1.25;
/// Small factors change their library only after dozens of solves.
constexpr double settling_seconds = 0.2;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct Timing {
  double seconds = never;
  std::string methods = {};
};

struct Champion {
  SolveOptions options = {};
  Timing timing = {};
};

Timing timed(Problem& problem, const SolveOptions& options) {
  Context::current().synchronize();
  const double start = now();
  const SolveReport report = problem.solve(options);
  Context::current().synchronize();
  const double seconds = now() - start;
  std::ostringstream methods;
  for (const SolveAttempt& attempt : report.attempts) {
    methods << (&attempt == report.attempts.data() ? "" : ", ") << attempt.method;
    if (attempt.preconditioner != Preconditioner::none) methods << '+' << attempt.preconditioner;
    if (attempt.iterations > 0) methods << ' ' << attempt.iterations;
  }
  return {report.converged ? seconds : never, methods.str()};
}

/// The least of a few runs, or the one run that is long enough to speak for itself.
Timing least_of(const std::function<Timing()>& run, int most_runs) {
  Timing best = run();
  for (int k = 1; k < most_runs && k * best.seconds < 0.3; ++k) {
    const Timing next = run();
    if (next.seconds < best.seconds) best = next;
  }
  return best;
}

Timing first_solve(Problem& problem, const SolveOptions& options) {
  return least_of(
      [&] {
        problem.renew_pattern();
        return timed(problem, options);
      },
      3);
}

/// It goes on from a first solve, and gives up on what is still slower than `hopeless`.
Timing steady_solve(Problem& problem, const SolveOptions& options, double warm_up,
                    double hopeless) {
  const auto run = [&] {
    problem.renew_values();
    return timed(problem, options);
  };
  const double start = now();
  for (int k = 0; now() - start < warm_up || (k < 6 && now() - start < 0.5); ++k) {
    const auto compiled = [] { return Context::current().statistics().kernels_compiled; };
    const std::int64_t compiled_before = compiled();
    const Timing timing = run();
    const bool is_telling =
        compiled() == compiled_before && (k + 1) * timing.seconds > 0.05 && k > 0;
    if (is_telling && timing.seconds > hopeless) return timing;
  }
  return least_of(run, 7);
}

/// Whether an iteration converges within the time. This also fills the kernel cache.
bool converges_within(Problem& problem, SolveOptions options, double seconds) {
  double deadline = never;
  int calls = 0;
  options.progress = [&](const SolveProgress&) {
    if (++calls == 3) deadline = now() + seconds;  // by now it has compiled its kernels
    return now() < deadline;
  };
  return problem.solve(options).converged;
}

std::vector<SolveOptions> direct_methods(const Problem& problem) {
  std::vector<SolveOptions> all;
  if (problem.fills_in) return all;
  if (problem.is_square) all = {{Method::cholesky}, {Method::ldl}};
  all.push_back({Method::lu});
  if (!problem.is_square || problem.unknowns <= 1000) all.push_back({Method::qr});
  return all;
}

std::vector<SolveOptions> iterative_methods(const Problem& problem) {
  if (!problem.is_square) return {{Method::lsmr}};
  using enum Preconditioner;
  std::vector<SolveOptions> all;
  for (const Method method : {Method::cg, Method::minres, Method::bicgstab, Method::gmres}) {
    const Preconditioner incomplete = method == Method::cg || method == Method::minres ? ic : ilu;
    for (const Preconditioner choice : {none, jacobi, chebyshev, incomplete, amg})
      all.push_back({method, choice});
  }
  return all;
}

std::string cells(const Timing& own, const Timing& best, double target) {
  const double ratio = own.seconds / best.seconds;
  return fmt::format("{:.3g} ({}) | {:.3g} ({}) | {}", 1e3 * own.seconds, own.methods,
                     1e3 * best.seconds, best.methods,
                     fmt::format(fmt::runtime(ratio > target ? "**{:.2f}**" : "{:.2f}"), ratio));
}

/// False if the problem is not solved.
bool compare(const NamedProblem& named, bool lists_all) {
  Context::current().clear_caches();
  const std::unique_ptr<Problem> problem = named.make();
  const bool compiles = Context::current().device() == Device::cuda;
  if (compiles) timed(*problem, {});
  const Timing own_first = first_solve(*problem, {});

  Champion first;
  Champion steady;
  double steady_start = 0;
  const auto enter = [&](const SolveOptions& options, bool is_iterative) {
    const Timing cold = first_solve(*problem, options);
    if (cold.seconds == never) return;
    const Timing warm = steady_solve(*problem, options, is_iterative ? 0 : settling_seconds,
                                     2 * steady.timing.seconds);
    if (lists_all) {
      fmt::print("  {}: {:.3g}, then {:.3g}\n", cold.methods, 1e3 * cold.seconds,
                 1e3 * warm.seconds);
    }
    if (cold.seconds < first.timing.seconds) first = {options, cold};
    if (warm.seconds >= steady.timing.seconds) return;
    steady = {options, warm};
    steady_start = cold.seconds;
  };
  for (const SolveOptions& options : direct_methods(*problem)) enter(options, false);
  for (const SolveOptions& options : iterative_methods(*problem)) {
    // A method whose plans make it lose on a new pattern may still win in the steady state.
    constexpr double planning_seconds = 0.01;
    const double allowed =
        1.2 * std::min(own_first.seconds, first.timing.seconds) + planning_seconds;
    if (converges_within(*problem, options, allowed)) enter(options, true);
  }

  // The steady state has begun once the best method's first solve would have paid for itself.
  problem->renew_pattern();
  timed(*problem, {});
  Timing own_steady = steady_solve(*problem, {}, settling_seconds + 2 * steady_start, never);
  // A machine's speed drifts, so the two take turns once more.
  for (int k = 0; k < 30 && k * own_steady.seconds < 0.3; ++k) {
    for (const auto& [options, timing] :
         {std::pair{SolveOptions{}, &own_steady}, {steady.options, &steady.timing}}) {
      problem->renew_values();
      if (const Timing again = timed(*problem, options); again.seconds < timing->seconds)
        *timing = again;
    }
  }
  fmt::print("| {} | {} | {} |\n", named.name, cells(own_first, first.timing, first_target),
             cells(own_steady, steady.timing, steady_target));
  std::fflush(stdout);
  return own_first.seconds < never && own_steady.seconds < never;
}

bool run(std::span<char*> arguments) {
  bool lists_all = false;
  int side = 500;
  std::string only;
  std::vector<NamedProblem> problems;
  for (const std::string argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument == "--all") {
      lists_all = true;
    } else if (argument.starts_with("--side=")) {
      side = std::stoi(value);
    } else if (argument.starts_with("--only=")) {
      only = value;
    } else {
      problems.push_back(file_problem(argument));
    }
  }
  if (problems.empty()) problems = model_problems(side);
  std::erase_if(problems, [&](const NamedProblem& named) { return !named.name.starts_with(only); });

  fmt::print("{}, ms, with the iterations after each method\n\n", Context::current().name());
  fmt::print(
      "| Problem | First | Best | Ratio | Steady | Best | Ratio "
      "|\n|---|---|---|---|---|---|---|\n");
  bool are_solved = !problems.empty();
  for (const NamedProblem& named : problems) are_solved &= compare(named, lists_all);
  return are_solved;
}

}  // namespace
}  // namespace lazysparse::bench

int main(int argc, char** argv) try {
  return lazysparse::bench::run({argv + 1, argv + argc}) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
