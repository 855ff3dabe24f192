// Saddle points whose first block is far lighter or heavier than the rest. Each is an exact
// diagonal scaling of a harmless matrix, yet no row or column need stand out.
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
    const Sparse<T> G = to_sparse<T>(edges) * to_sparse<T>(leading_columns(edges.cols, pressures));
    const auto friction = to_sparse<T>(diagonal_of(
        edges.rows, [&](Index k) { return viscosity * static_cast<double>(1 + k % 3); }));
    A = block({{friction, G}, {transpose(G), Sparse<T>::zeros(pressures, pressures)}});
    velocity = whole_numbers<T>(edges.rows);
    b = A * vstack(to_vector<T>(velocity), to_vector<T>(viscosity * whole_numbers<T>(pressures)));
  }

  static Triplets leading_columns(Index rows, Index cols) {
    Triplets selection{rows, cols};
    for (Index k = 0; k < cols; ++k) add_entry(selection, k, k, 1);
    return selection;
  }

  [[nodiscard]] Vector<T> velocity_in(const Vector<T>& x) const {
    return slice(x, {0, velocity.rows()});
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

TEST_CASE_TEMPLATE("with a faint first block, what is returned is right", T, float, double) {
  for (const auto& [method, is_pinned] :
       {std::pair{Method::minres, true}, {Method::gmres, true}, {Method::automatic, false}}) {
    CAPTURE(method);
    const Flow<T> flow(small_side, faint_viscosity<T>, is_pinned);
    const auto [x, report] = try_solve(flow.A, flow.b, {.method = method, .max_iterations = 600});
    CAPTURE(report);
    CHECK((!report.converged ||
           norm_of(fetch(flow.velocity_in(x)) - flow.velocity) < 1e-2 * norm_of(flow.velocity)));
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
