// ILU(0) and IC(0).
#include <cmath>

#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

constexpr Index factored_side = 24;
const SolveOptions with_ilu{Method::bicgstab, Preconditioner::ilu};
const SolveOptions with_ic{Method::cg, Preconditioner::ic};

/// Central differences, which at this speed of flow are far from diagonally dominant.
Triplets central_flow(Index side, double flow) {
  Triplets a = dirichlet_poisson(side);
  for (Index node = 0; node < a.rows; ++node) {
    for (const Index step : {Index{1}, side}) {
      if (node / step % side == 0) continue;
      add_entry(a, node, node - step, -flow);
      add_entry(a, node - step, node, flow);
    }
  }
  return a;
}

TEST_CASE_TEMPLATE("ILU speeds up BiCGStab", T, ALL_TYPES) {
  check_halves_iterations<T>(convection_diffusion(factored_side, 0.5 * unit<T>), with_ilu);
}

TEST_CASE_TEMPLATE("IC speeds up CG and MINRES, for either sign", T, ALL_TYPES) {
  const Triplets a = twisted_poisson<T>(factored_side);
  check_halves_iterations<T>(a, with_ic);
  check_halves_iterations<T>(scaled(a, -1), with_ic);
  check_halves_iterations<T>(scaled(a, -1), {Method::minres, Preconditioner::ic});
}

TEST_CASE("ILU serves CG and MINRES on a negative definite matrix") {
  for (const Method method : {Method::cg, Method::minres})
    checked_solve<double>(scaled(dirichlet_poisson(small_side), -1), {method, Preconditioner::ilu});
}

TEST_CASE_TEMPLATE("incomplete factors are exact where elimination adds no entry", T, ALL_TYPES) {
  // The last rows are full, so rows of both very different and equal lengths meet.
  const Index size = 90;
  Triplets a = diagonal_of(size, [](Index) { return 256; });
  for (Index row = size - 2; row < size; ++row) {
    for (Index col = 0; col < row; ++col) {
      add_entry(a, row, col, 16.0 * unit<T>);
      add_entry(a, col, row, 16.0 * std::conj(unit<T>));
    }
  }
  CHECK(checked_solve<T>(a, with_ilu).iterations == 1);
  CHECK(checked_solve<T>(a, with_ic).iterations == 1);
}

TEST_CASE_TEMPLATE("ILU survives diagonal entries that are missing, zero or cancel", T, ALL_TYPES) {
  const Complex i = unit<T>;
  Triplets a = triplets_of(sparse_rows({{0, 2.0 * i, 1}, {1, 0, 1}, {3, 1, 4}}));
  checked_solve<T>(a, with_ilu);
  add_entry(a, 0, 0, 0);
  checked_solve<T>(a, with_ilu);
  checked_solve<T>(triplets_of(sparse_rows({{1, 1, 0}, {i, i, 1}, {0, 1, 2}})), with_ilu);
}

TEST_CASE("ILU shifts factors whose substitution would blow up") {
  const Triplets a = central_flow(48, 6);
  CHECK(checked_solve<double>(a, with_ilu).iterations < 150);
}

TEST_CASE_TEMPLATE("IC survives negative and zero pivots", T, ALL_TYPES) {
  // Kershaw's matrix is positive definite, but the last pivot of its IC(0) is -5.
  const Reference kershaw =
      sparse_rows({{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}});
  checked_solve<T>(triplets_of(kershaw), with_ic);
  checked_solve<T>(triplets_of(sparse_rows({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}})), with_ic);
}

TEST_CASE("IC takes Hermitian values on any pattern, and refuses others") {
  Triplets a = dirichlet_poisson(small_side);
  add_entry(a, 0, 40, 0);
  add_entry(a, 70, 3, 0);
  checked_solve<double>(a, with_ic);

  const Vector<double> b{1, 2};
  const auto attempt = [&](Rows rows, Method method) {
    eval(solve(to_sparse<double>(sparse_rows(rows)), b, {method, Preconditioner::ic}));
  };
  CHECK_ERROR(SolveError, "not symmetric", attempt({{4, 1}, {2, 4}}, Method::bicgstab));
  CHECK_ERROR(SolveError, "not definite", attempt({{4, 1}, {1, -4}}, Method::minres));
}

TEST_CASE("incomplete factors do not depend on the scale of the matrix or of its rows") {
  const Triplets flow = convection_diffusion(factored_side, 0.5);
  const Triplets poisson = dirichlet_poisson(factored_side);
  const Index by_ilu = checked_solve<double>(flow, with_ilu).iterations;
  const Index by_ic = checked_solve<double>(poisson, with_ic).iterations;
  for (const double factor : {0x1p-300, 0x1p300}) {
    CHECK(checked_solve<double>(scaled(flow, factor), with_ilu).iterations == by_ilu);
    CHECK(checked_solve<double>(scaled(poisson, factor), with_ic).iterations == by_ic);
  }
  const Triplets scales = diagonal_of(
      flow.rows, [](Index row) { return std::ldexp(1.0, static_cast<int>(row * 37 % 11) * 8); });
  CHECK(checked_solve<double>(scales * flow, with_ilu).iterations <= by_ilu + 3);
}

TEST_CASE("incomplete factors serve formulas and dense matrices") {
  const Triplets g = gradient(small_side, 0.5);
  const auto G = to_sparse<double>(g);
  const Reference x = whole_numbers<double>(g.cols);
  const auto b = to_vector<double>(transpose(g) * (g * x));
  CHECK_MATCHES(solve(transpose(G) * G, b, with_ic), x, 1e-8);
  CHECK_MATCHES(solve(dense(transpose(G) * G), b, with_ilu), x, 1e-8);
}

TEST_CASE_FIXTURE(InFreshContext, "incomplete factors are kept, and their pattern work too") {
  const Triplets a = dirichlet_poisson(factored_side);
  const auto b = to_vector<double>(whole_numbers<double>(a.rows));
  for (const SolveOptions& options : {with_ilu, with_ic}) {
    CAPTURE(options.preconditioner);
    auto A = to_sparse<double>(a);
    const auto solve_it = [&] { eval(solve(A, b, options)); };
    CHECK(steady_counts_of(solve_it).numeric_runs == 0);
    const auto with_new_values = [&] {
      A.set_values(to_entries<double>(scaled(a, 2)));
      solve_it();
    };
    const Statistics counts = steady_counts_of(with_new_values);
    CHECK(counts.numeric_runs > 0);
    CHECK(counts.symbolic_runs == 0);
    CHECK(counts.plans_built == 0);
  }
}

}  // namespace
}  // namespace lazysparse::test
