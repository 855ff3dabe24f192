#include "runtime/solvers/direct/routes.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/loading/presence/presence.hpp"

namespace lazysparse::detail::solvers {
namespace {

double host_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

bool may_use_cudss(const Target& target) { return !target.deterministic && expects_cudss(); }

/// The unknowns in the cut that halves a mesh. A band that is no wider than that of a cube is such
/// a cut; a wider one says nothing, and then only the length of the rows tells of the dimension.
double separator_size(const Summary& matrix) {
  const double n = as_double(matrix.rows);
  const double row = matrix.entries / n;
  const double band = as_double(std::max(matrix.below, matrix.above));
  const double cube = std::pow(n, 2.0 / 3) * std::max(1.0, std::cbrt(row / 7));
  if (band <= 1.5 * cube) return band;
  return std::min(cube, std::sqrt(n * row / 5) * (row > 6.5 ? std::pow(n, 0.04) : 1));
}

/// A graph with many hubs has no small cuts: its elimination ends in a dense core. A few long rows
/// do no such harm, since they are eliminated last.
double core_size(const Summary& matrix) {
  const double n = as_double(matrix.rows);
  const double row = matrix.entries / n;
  const double longest = as_double(matrix.longest_row);
  const bool has_hubs =
      longest > 8 * row && matrix.row_squares - 2 * longest * longest > 1.35 * n * row * row;
  return has_hubs ? n * std::clamp(0.045 * (row - 3), 0.0, 0.6) : 0;
}

/// The sizes that costs are made of. LU has two triangles, and a complex number two parts.
struct Sizes {
  double n;
  double entries;
  double fill;
  double multiplications;
  double triangles;
  double parts;

  [[nodiscard]] double factor_words() const { return triangles * parts * fill; }
  /// A CPU is twice as quick on factors that stay in its cache.
  [[nodiscard]] double cache_factor() const { return fill < 4e5 ? 0.5 : 1; }
  [[nodiscard]] double work() const { return triangles * parts * parts * multiplications; }
};

// The rates below were measured on an H100, and on one core of a server.

FactoringCost dense_cost(const Sizes& s, bool on_gpu) {
  if (on_gpu) {
    return {0, 5e-5 + s.n * (s.triangles > 1 ? 3e-6 : 5e-7) + s.work() / 1.3e13,
            3e-5 + s.n * s.triangles * 1e-7 + s.parts * s.n * s.n / 2e11};
  }
  return {0, 1e-5 + s.work() / 5e9, s.parts * s.n * s.n / 1.5e9};
}

FactoringCost cudss_cost(const Sizes& s) {
  const double depth = std::sqrt(s.fill);
  return {0.012 + 3.6e-7 * s.entries + 3e-9 * s.fill,
          7e-5 + 1e-6 * depth * std::sqrt(s.triangles * s.parts) +
              std::max(4.3e-10 * s.factor_words(), s.work() / 1.5e13),
          9e-5 + (4.6e-7 * depth + 8e-12 * s.fill) * std::sqrt(s.parts)};
}

double ordering_seconds(const Sizes& s) {
  return std::sqrt(s.triangles) * (7e-7 * s.n + 4e-8 * s.entries) + 2e-9 * s.fill;
}

FactoringCost cusolver_cost(const Sizes& s) {
  const double depth = std::sqrt(s.fill);
  return {0.003 + ordering_seconds(s) + 3.5e-8 * s.fill,
          2e-4 + 6e-6 * depth + 4e-9 * s.factor_words() + s.work() / 5e10,
          9.3e-6 * depth * std::sqrt(s.parts)};
}

double substitution_seconds(const Sizes& s) {
  return s.cache_factor() * (1e-7 * s.n + 2e-9 * s.fill * (1 + s.parts));
}

FactoringCost eigen_cost(const Sizes& s) {
  const double numeric = s.triangles > 1
                             ? 3e-7 * s.entries + 3e-8 * s.factor_words() + s.work() / 3e9
                             : 4e-8 * s.entries + 2e-8 * s.factor_words() + s.work() / 5.5e8;
  return {ordering_seconds(s), numeric, substitution_seconds(s)};
}

FactoringCost suitesparse_cost(const Sizes& s) {
  const bool tries_dissection = s.multiplications > 250 * s.fill;
  const double analysis = ordering_seconds(s) + (tries_dissection ? 1.3e-6 * s.entries : 0);
  if (s.triangles > 1) {
    return {analysis, 5e-7 * s.n + 1.5e-7 * s.entries + 3.5e-8 * s.factor_words() + s.work() / 8e9,
            substitution_seconds(s)};
  }
  const double by_supernodes = 2e-6 * s.n + 3e-8 * s.factor_words() + s.work() / 1.2e10;
  return {analysis, std::min(by_supernodes, eigen_cost(s).numeric), substitution_seconds(s)};
}

/// Factors from the host are converted, sent, and analysed for substitution.
FactoringCost applied_on_gpu(FactoringCost cost, const Sizes& s) {
  cost.numeric += 2e-3 + 1.1e-7 * s.fill * std::sqrt(s.parts);
  cost.solve = 1e-4 + 3.5e-6 * std::sqrt(s.fill * s.parts);
  return cost;
}

}  // namespace

bool fits_for_factoring(double entries, const Shape& shape, const Target& target) {
  const auto value_bytes = static_cast<double>(size_of(double_element(shape.element)));
  const auto device_bytes = static_cast<double>(target.memory_bytes);
  if (shape.rank == Rank::dense) return 3 * entries * value_bytes <= device_bytes;
  return 2 * entries * (value_bytes + 4) <= device_bytes &&
         3 * entries * (value_bytes + 8) <= host_memory_bytes();
}

Elimination elimination_of(Method method) {
  if (method == Method::cholesky) return Elimination::cholesky;
  return method == Method::ldl ? Elimination::ldl : Elimination::lu;
}

std::int64_t largest_dense_size(const Target& target) { return target.is_gpu() ? 2000 : 48; }

bool may_end_in_dense_core(const Summary& matrix) { return core_size(matrix) > 0; }

host::Fill expected_fill(const Summary& matrix) {
  if (matrix.rows == 0) return {};
  const double n = as_double(matrix.rows);
  const double band = 1 + as_double(std::max(matrix.below, matrix.above));
  const double core = core_size(matrix);
  const double cut = core > 0 ? 0 : separator_size(matrix);
  const double entries = (n + matrix.entries) / 2 +
                         2.6 * n * std::log2(1 + cut) * std::min(1.0, cut / 100 + 0.4) +
                         6.5 * cut * cut + core * core / 2;
  const double multiplications = matrix.entries * matrix.entries / (6 * n) + 5 * n * cut +
                                 2.5 * cut * cut * cut + core * core * core / 6;
  return {std::min({entries, n * band, n * (n + 1) / 2}),
          std::min({multiplications, n * band * band / 2, n * n * n / 6})};
}

FactoringCost Workload::cost_on(Route route, const host::Fill& fill) const {
  const double n = as_double(shape.rows);
  const Sizes s{n,
                matrix.entries,
                fill.entries,
                route == Route::dense ? n * n * n / 6 : fill.multiplications,
                kind == Elimination::lu ? 2.0 : 1.0,
                is_complex_element(shape.element) ? 2.0 : 1.0};
  const double matrix_bytes = 2 * s.entries * (8 * s.parts + 4);
  const double room = as_double(target.memory_bytes) - matrix_bytes;

  FactoringCost cost;
  if (route == Route::dense) {
    cost = dense_cost(s, target.is_gpu());
    cost.fits = fits_for_factoring(n * n, shape.with(Rank::dense), target);
  } else if (route == Route::cudss) {
    cost = cudss_cost(s);
    cost.fits = 10 * s.factor_words() <= room;
  } else if (route == Route::cusolver) {
    cost = cusolver_cost(s);
    constexpr double scratch_a_row = 33'000;
    cost.scratch_bytes = scratch_a_row * n * s.parts;
    cost.fits = 2 * (cost.scratch_bytes + 16 * s.fill * s.parts) <= room &&
                s.fill < std::numeric_limits<std::int32_t>::max();
  } else {
    cost = route == Route::suitesparse ? suitesparse_cost(s) : eigen_cost(s);
    if (kind != Elimination::lu) cost.numeric *= s.cache_factor();  // LU is bound by its pivoting
    if (target.is_gpu()) cost = applied_on_gpu(cost, s);
    const double bytes = 1.25 * s.triangles * s.fill * (8 * s.parts + 8);
    cost.fits = target.is_gpu() ? fits_for_factoring(2 * s.fill, shape, target)
                                : bytes <= std::min(room, host_memory_bytes());
  }
  // A GPU's solve is mostly latency, which a block shares. cuSOLVER's sparse one takes no blocks.
  const double sharing = route == Route::cusolver ? 1 : target.is_gpu() ? 8 : 1.5;
  cost.solve_in_block = cost.solve / sharing;
  cost.route = route;
  cost.entries = route == Route::dense ? n * n : s.triangles * s.fill;
  return cost;
}

FactoringCost Workload::expected_cost_on(Route route) const {
  return suited_to(route).cost_on(route, expected_fill(matrix));
}

// Eigen's LDL has no supernodes, so with much fill its LU is quicker at twice the work.
Workload Workload::suited_to(Route route) const {
  if (kind != Elimination::ldl || route == Route::cudss) return *this;
  const Workload lu{Elimination::lu, shape, matrix, target};
  if (route != Route::eigen) return lu;
  const host::Fill fill = expected_fill(matrix);
  const FactoringCost by_lu = lu.cost_on(route, fill);
  return by_lu.fits && by_lu.numeric < cost_on(route, fill).numeric ? lu : *this;
}

// csrcholFactor takes and frees memory by itself in every call, which waits for the whole device.
bool Workload::may_use_cusolver() const {
  return kind == Elimination::cholesky && !target.has_callers_stream;
}

Route Workload::first_route() const {
  const Route last = last_route();
  const bool is_small = shape.rows <= largest_dense_size(target);
  if (!target.is_gpu() || shape.rank == Rank::dense || (is_small && last == Route::dense) ||
      matrix.entries >= std::numeric_limits<std::int32_t>::max()) {
    return last;
  }
  if (may_use_cudss(target)) return Route::cudss;
  const bool suits_cusolver = may_use_cusolver() && expected_cost_on(Route::cusolver).fits;
  const auto seconds_on = [&](Route route) {
    const FactoringCost cost = expected_cost_on(route);
    return cost.analysis + cost.numeric + 2 * as_double(columns) * cost.solve_in_block;
  };
  return suits_cusolver && (columns == 1 || seconds_on(Route::cusolver) < seconds_on(last))
             ? Route::cusolver
             : last;
}

double Workload::gain_by_cudss() const {
  if (shape.rank != Rank::sparse || !target.is_gpu() || !may_use_cudss(target) ||
      first_route() != Route::dense) {
    return 0;
  }
  const auto seconds_on = [&](Route route) {
    const FactoringCost cost = expected_cost_on(route);
    return cost.numeric + 5 * cost.solve;
  };
  return std::max(seconds_on(Route::dense) - seconds_on(Route::cudss), 0.0);
}

Route Workload::last_route() const {
  if (shape.rank == Rank::dense) return Route::dense;
  const FactoringCost dense = expected_cost_on(Route::dense);
  if (dense.fits && shape.rows <= largest_dense_size(target)) return Route::dense;
  const Route on_host = expects_suitesparse() ? Route::suitesparse : Route::eigen;
  const bool dense_is_far_cheaper = target.is_gpu() && dense.fits &&
                                    kind != Elimination::cholesky &&
                                    2 * dense.numeric < expected_cost_on(on_host).numeric;
  return dense_is_far_cheaper ? Route::dense : on_host;
}

}  // namespace lazysparse::detail::solvers
