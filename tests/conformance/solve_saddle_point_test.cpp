// Saddle points whose first block is far lighter or heavier than the rest. Each is an exact
// diagonal scaling of a harmless matrix, yet no row or column need stand out.
#include "tests/conformance/counts.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

/// The side of a grid whose edges and nodes are too many for the direct shortcut.
constexpr Index large_flow_side = 27;

template <class T>
struct Flow {
  /// Unless it is pinned, the pressure can have any mean.
  Flow(Index side, double viscosity, bool is_pinned) {
    const Triplets edges = edges_of(side);
    const Index pressures = edges.cols - (is_pinned ? 1 : 0);
    const Sparse<T> G = slice(to_sparse<T>(edges), {0, edges.rows}, {0, pressures});
    const auto friction = to_sparse<T>(diagonal_of(
        edges.rows, [&](Index k) { return viscosity * static_cast<double>(1 + k % 3); }));
    A = block({{friction, G}, {transpose(G), Sparse<T>::zeros(pressures, pressures)}});
    velocity = whole_numbers<T>(edges.rows);
    b = A * vstack(to_vector<T>(velocity), to_vector<T>(viscosity * whole_numbers<T>(pressures)));
  }

  /// Two copies of the system, with nothing on the diagonal.
  [[nodiscard]] Sparse<T> doubled() const {
    const auto none = Sparse<T>::zeros(A.rows(), A.rows());
    return block({{none, A}, {A, none}});
  }

  [[nodiscard]] Vector<T> velocity_in(const Vector<T>& x) const {
    return slice(x, {0, velocity.rows()});
  }

  [[nodiscard]] bool is_about_right(const Vector<T>& x) const {
    return norm_of(fetch(velocity_in(x)) - velocity) < 1e-2 * norm_of(velocity);
  }

  Sparse<T> A;
  Vector<T> b;
  Reference velocity = 0.0;
};

template <class T>
constexpr double faint_viscosity = std::is_same_v<Real<T>, float> ? 0x1p-20 : 0x1p-40;

TEST_CASE_TEMPLATE("a faint first block does not fool the stopping test", T, ALL_TYPES) {
  for (const Index side : {small_side, large_flow_side}) {
    CAPTURE(side);
    const InFreshContext context;
    const Flow<T> flow(side, faint_viscosity<T>, true);
    CHECK_MATCHES(flow.velocity_in(solve(flow.A, flow.b)), flow.velocity,
                  300 * default_tolerance<T>);
  }
}

TEST_CASE("faint entries do not fool the stopping test off the diagonal, or in an operator") {
  const Flow<double> flow(large_flow_side, faint_viscosity<double>, true);
  const Index size = flow.A.rows();
  const Index velocities = flow.velocity.rows();
  const Sparse<double> constraints_first = vstack(slice(flow.A, {velocities, size}, {0, size}),
                                                  slice(flow.A, {0, velocities}, {0, size}));
  const Vector<double> b =
      vstack(slice(flow.b, {velocities, size}), slice(flow.b, {0, velocities}));
  CHECK_MATCHES(flow.velocity_in(solve(constraints_first, b)), flow.velocity, 1e-7);

  CHECK_MATCHES(flow.velocity_in(solve(flow.doubled(), vstack(flow.b, flow.b))), flow.velocity,
                1e-7);

  const auto apply = [&](auto v) { return flow.A * v; };
  const auto found =
      try_solve(linear_operator<double>(size, size, apply), flow.b, {.max_iterations = 600});
  CHECK((!found.report.converged || flow.is_about_right(found.x)));
}

TEST_CASE_FIXTURE(InFreshContext, "a row that cancels in a formula makes no saddle point") {
  // The last node has nothing but a loop to itself.
  const Triplets a = neumann_poisson(large_side);
  const auto L = to_sparse<double>(a);
  const Sparse<double> W = block({{diag(diagonal(L)) - L, Sparse<double>::zeros(a.rows, 1)},
                                  {Sparse<double>::zeros(1, a.rows), identity<double>(1)}});
  const Vector<double> degrees = row_sums(W);
  const Vector<double> b = (diag(degrees) - W) * to_vector<double>(whole_numbers<double>(W.rows()));
  const SolveReport report = try_solve(diag(degrees) - W, b).report;
  CHECK(report.converged);
  CHECK(report.attempts.front().method == Method::cg);
}

TEST_CASE_TEMPLATE("with a faint first block, what is returned is right", T, float, double) {
  for (const Method method : {Method::minres, Method::gmres, Method::automatic}) {
    CAPTURE(method);
    const Flow<T> flow(small_side, faint_viscosity<T>, method != Method::automatic);
    const auto found = try_solve(flow.A, flow.b, {.method = method, .max_iterations = 600});
    CAPTURE(found.report);
    CHECK((!found.report.converged || flow.is_about_right(found.x)));
  }
}

TEST_CASE_TEMPLATE("a heavy first block does not make a saddle point singular", T, ALL_TYPES) {
  for (const Index side : {small_side, large_flow_side}) {
    CAPTURE(side);
    const InFreshContext context;
    // With sources and no force, the velocity does not depend on the viscosity.
    const Flow<T> plain(side, 1, true);
    const Index velocities = plain.velocity.rows();
    const Vector<T> sources = vstack(Vector<T>::zeros(velocities),
                                     to_vector<T>(whole_numbers<T>(plain.A.rows() - velocities)));
    const Flow<T> heavy(side, 1 / faint_viscosity<T>, true);
    CHECK_MATCHES(heavy.velocity_in(solve(heavy.A, sources)),
                  fetch(plain.velocity_in(solve(plain.A, sources, {Method::lu}))),
                  300 * default_tolerance<T>);
  }
}

TEST_CASE("an iteration does not pass light rows off as rounding") {
  double viscosity = 0;
  // Each takes minutes under racecheck, where --subcase can give it a process of its own.
  SUBCASE("2^36") { viscosity = 0x1p36; }
  SUBCASE("2^38") { viscosity = 0x1p38; }
  const Flow<double> flow(large_flow_side, viscosity, true);
  const Sparse<double> doubled = flow.doubled();
  const Vector<double> b = vstack(flow.b, flow.b);
  const Vector<double> expected = solve(doubled, b, {Method::lu});
  const auto found = try_solve(doubled, b, {Method::minres});
  const double error = (norm(found.x - expected) / norm(expected)).value();
  CAPTURE(found.report);
  CHECK((!found.report.converged || error < 1e-3));
}

TEST_CASE("MINRES keeps a large solution of a singular saddle point that is not inflated") {
  const Flow<double> flow(small_side, 0x1p-18, false);
  const Index velocities = flow.velocity.rows();
  const Index pressures = flow.A.rows() - velocities;
  // Beside a peak, the pressures of mean 0 have one sign, as the null vector has.
  const Vector<double> peak =
      to_vector<double>(tabulate(pressures, [](Index k) { return k == 0 ? 1024 : 0; }));
  const Vector<double> force =
      vstack(to_vector<double>(flow.velocity), Vector<double>::zeros(pressures)) +
      flow.A * vstack(Vector<double>::zeros(velocities), peak);
  const Vector<double> expected = solve(flow.A, force, {Method::lu});
  REQUIRE(norm(expected).value() > 1e3 * norm(force).value());
  CHECK_MATCHES(solve(flow.A, force, {Method::minres}), fetch(expected), 1e-4);
}

}  // namespace
}  // namespace lazysparse::test
