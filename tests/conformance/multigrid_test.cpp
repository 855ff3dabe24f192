// The multigrid preconditioner, by name and as solve's own choice.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

const SolveOptions cg_with_amg{Method::cg, Preconditioner::amg};

/// The Laplacian of a grid, with `shift` added to the diagonal. `weight` takes the two ends of an
/// edge.
Triplets diffusion(Index side, double shift, const std::function<double(Index, Index)>& weight) {
  Triplets a = diagonal_of(side * side, [&](Index) { return shift; });
  const Triplets grid = neumann_poisson(side);
  for (std::size_t k = 0; k < grid.entries.size(); ++k) {
    const Index row = grid.row_indices[k];
    const Index col = grid.columns[k];
    if (row == col) continue;
    const double w = weight(std::min(row, col), std::max(row, col));
    add_entry(a, row, col, -w);
    add_entry(a, row, row, w);
  }
  return a;
}

Triplets anisotropic(Index side, double along_rows, double across_rows) {
  return diffusion(side, 1.0 / 1024,
                   [&](Index from, Index to) { return to == from + 1 ? along_rows : across_rows; });
}

template <class T = double>
SolveReport solve_by_amg(const Triplets& a) {
  return checked_solve<T>(a, cg_with_amg);
}

TEST_CASE_TEMPLATE("multigrid preconditions CG, for definite and singular matrices", T, ALL_TYPES) {
  const InFreshContext context;
  for (const Triplets& a :
       {twisted_poisson<T>(large_side), scaled(dirichlet_poisson(large_side), -1),
        neumann_poisson(large_side)}) {
    const SolveReport report = solve_by_amg<T>(a);
    CHECK(preconditioners_of(report) == "amg");
    CHECK(report.iterations <= 30);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "multigrid preconditions MINRES and BiCGStab") {
  CHECK(checked_solve<double>(dirichlet_poisson(large_side), {Method::minres, Preconditioner::amg})
            .iterations <= 30);
  const Triplets flow = convection_diffusion(large_side, 0.125);
  const SolveReport report = checked_solve<double>(flow, {.preconditioner = Preconditioner::amg});
  CHECK(methods_of(report) == "bicgstab");
  CHECK(report.iterations <= 30);
}

TEST_CASE_FIXTURE(InFreshContext, "multigrid takes few iterations whatever the size and scale") {
  for (const Index side : {1, 5, 30, 300}) {
    CAPTURE(side);
    const auto G = to_sparse<double>(gradient(side, 0.001));
    const auto b = to_vector<double>(whole_numbers<double>(G.cols()));
    const SolveReport report =
        try_solve(transpose(G) * G, b, {Method::cg, Preconditioner::amg, 1e-8}).report;
    CHECK(report.converged);
    CHECK(report.iterations <= 25);
  }
  for (const double scale : {0x1p-400, 0x1p400}) {
    CHECK(solve_by_amg(scaled(dirichlet_poisson(large_side), scale)).iterations <= 30);
  }
}

TEST_CASE("multigrid follows jumps, anisotropy and penalised rows") {
  const auto is_stiff = [](Index node) {
    return (node % large_side / 7 + node / large_side / 7) % 2 == 0;
  };
  const Triplets jumps = diffusion(large_side, 1.0 / 1024, [&](Index from, Index to) {
    return is_stiff(from) && is_stiff(to) ? 1e4 : 1;
  });
  const Triplets penalised = neumann_poisson(large_side) + diagonal_of(jumps.rows, [](Index node) {
                               return node < large_side ? 1e12 : 0;
                             });
  for (const Triplets& a : {jumps, penalised, anisotropic(large_side, 1, 1.0 / 1024)}) {
    const InFreshContext context;
    CHECK(solve_by_amg(a).iterations <= 35);
  }
}

TEST_CASE_FIXTURE(InFreshContext, "multigrid takes a graph with hubs, islands and lone nodes") {
  constexpr Index connected = 2000;
  Triplets a{connected + 300, connected + 300};
  const auto join = [&](Index i, Index j) {
    for (const auto& [from, to] : {std::pair{i, j}, std::pair{j, i}}) {
      add_entry(a, from, from, 1);
      add_entry(a, from, to, -1);
    }
  };
  for (Index node = 1; node < connected; ++node) {
    join(node, node * 7919 % 1009 % node);
    if (node % 3 == 0) join(node, 0);
  }
  for (Index node = connected; node < a.rows; node += 3) join(node, node + 1);
  CHECK(solve_by_amg(a).iterations <= 35);
}

TEST_CASE_FIXTURE(InFreshContext, "multigrid only smooths a dominant diagonal") {
  CHECK(solve_by_amg(diffusion(large_side, 64, [](Index, Index) { return 1; })).iterations <= 10);
}

TEST_CASE_FIXTURE(InFreshContext, "multigrid refuses what has no solution, or does not suit it") {
  const Triplets neumann = neumann_poisson(large_side);
  const auto A = to_sparse<double>(neumann);
  const auto ones = Vector<double>::constant(neumann.rows, 1);
  const Vector<double> b =
      to_vector<double>(neumann * whole_numbers<double>(neumann.rows)) + 1e-6 * ones;
  CHECK_ERROR(SolveError, "singular amg", eval(solve(A, b, cg_with_amg)));
  CHECK(try_solve(A, b,
                  {.method = Method::cg, .preconditioner = Preconditioner::amg, .null_space = ones})
            .report.converged);
  const Sparse<double> indefinite = A - identity<double>(neumann.rows);
  CHECK_ERROR(SolveError, "not positive definite", eval(solve(indefinite, b, cg_with_amg)));
  CHECK_ERROR(InputError, "lu preconditioner", solve(A, b, {Method::lu, Preconditioner::amg}));
}

TEST_CASE_FIXTURE(InFreshContext,
                  "multigrid takes a load that is off the range within the tolerance") {
  const Triplets a = neumann_poisson(large_side);
  const Vector<double> b = to_vector<double>(a * whole_numbers<double>(a.rows)) +
                           Vector<double>::constant(a.rows, 1e-11);
  const auto [x, report] = try_solve(to_sparse<double>(a), b, cg_with_amg);
  CHECK(report.converged);
  CHECK(report.iterations <= 30);
  CHECK(norm(x).value() <= 1.01 * norm_of(whole_numbers<double>(a.rows)));
}

TEST_CASE("multigrid declines an operator that is too large to form") {
  const ContextScope scope(fresh_context(16 << 20));
  constexpr Index size = 3000;
  Triplets g = diagonal_of(size, [](Index) { return 1; });
  for (Index col = 0; col < size; ++col) add_entry(g, size, col, 1);
  ++g.rows;
  const auto G = to_sparse<double>(g);
  const auto b = to_vector<double>(whole_numbers<double>(size));
  CHECK_ERROR(SolveError, "multigrid memory jacobi", eval(solve(transpose(G) * G, b, cg_with_amg)));
  CHECK(preconditioners_of(try_solve(transpose(G) * G, b).report) == "jacobi");
}

TEST_CASE_FIXTURE(InFreshContext,
                  "multigrid keeps its patterns for new values that resemble the old") {
  const Triplets a = anisotropic(large_side, 1, 1.0 / 1024);
  const auto first = to_sparse<double>(a);
  const auto b = to_vector<double>(a * whole_numbers<double>(a.rows));
  double factor = 1;
  const Statistics counts = steady_counts_of([&] {
    factor *= 2;
    const Sparse<double> A = factor * first;
    CHECK_MATCHES(solve(A, b, cg_with_amg), whole_numbers<double>(a.rows) / factor, 1e-6);
  });
  CHECK(counts.plans_built == 0);
  CHECK(counts.device_allocations == 0);
  CHECK(counts.numeric_runs > 0);
  if (!is_deterministic_mode()) CHECK(counts.symbolic_runs == 0);

  const Triplets turned = anisotropic(large_side, 1.0 / 1024, 1);
  CHECK(solve_by_amg(turned).iterations <= 100);
  CHECK(solve_by_amg(scaled(turned, 2)).iterations <= 35);
}

TEST_CASE_FIXTURE(InFreshContext,
                  "solve turns to multigrid when its first try is slow, and remembers") {
  // Without history, multigrid must also repay its planning.
  const Index side = is_deterministic_mode() ? 320 : 200;
  const auto solve_shifted = [&](double shift) {
    const auto G = to_sparse<double>(gradient(side, shift));
    const SolveReport report =
        try_solve(transpose(G) * G, to_vector<double>(whole_numbers<double>(G.cols()))).report;
    CHECK(report.converged);
    return report;
  };
  CHECK(preconditioners_of(solve_shifted(0.25)) == "chebyshev");
  const SolveReport hard = solve_shifted(0.001);
  CHECK(preconditioners_of(hard) == "chebyshev amg");
  CHECK(mentions(hard.attempts.front().outcome, "too slowly"));
  CHECK(mentions(hard.attempts.back().reason, "cheaper"));
  const std::string expected = is_deterministic_mode() ? "chebyshev amg" : "amg";
  CHECK(preconditioners_of(solve_shifted(0.0012)) == expected);
}

TEST_CASE_FIXTURE(InFreshContext, "single precision does not refuse what multigrid can solve") {
  constexpr Index side = 150;
  const auto is_in_island = [](Index node) {
    return node % side / 10 % 2 == 1 && node / side / 10 % 2 == 1;
  };
  const auto with_islands = [&](double weight, double shift) {
    Triplets a = diffusion(side, shift, [&](Index from, Index to) {
      return is_in_island(from) && is_in_island(to) ? weight : 1.0;
    });
    for (Index node = 0; node < side; ++node) add_entry(a, node, node, 1);
    return to_sparse<float>(a);
  };
  const auto b = Vector<float>::constant(side * side, 1);
  const auto check = [&](const Sparse<float>& A) {
    const Vector<double> x = cast<double>(solve(A, b));
    const Vector<double> exact = solve(cast<double>(A), cast<double>(b));
    CHECK(norm(x - exact).value() < 1e-5 * norm(exact).value());
  };
  check(with_islands(1e4, 0));
  // After an indefinite matrix the pattern goes straight to factors, which refuse the next one.
  CHECK(try_solve(with_islands(1, -1.875), b).report.converged);
  check(with_islands(2000, 0));
}

}  // namespace
}  // namespace lazysparse::test
