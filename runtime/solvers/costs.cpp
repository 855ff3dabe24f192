#include "runtime/solvers/costs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace lazysparse::detail::solvers {
namespace {

constexpr double sparse_multiplications_per_second = 7e8;
/// Ordering, copying and analysing for triangular solves, for each entry of a factor.
constexpr double seconds_per_factor_entry = 6e-8;

double host_memory_bytes() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// What the bytes of an iteration with Jacobi take.
double streaming_seconds(const Summary& matrix, const Target& target) {
  const double bytes = 12 * matrix.entries + 88 * static_cast<double>(matrix.rows);
  return bytes / (target.is_gpu() ? 3e12 : 1.5e10);
}

double multigrid_levels(const Summary& matrix) {
  return std::max(1.0, std::log10(static_cast<double>(matrix.rows) + 1) - 1.5);
}

}  // namespace

bool fits_for_factoring(double entries, const Shape& shape, const Target& target) {
  const auto value_bytes = static_cast<double>(size_of(double_element(shape.element)));
  const auto device_bytes = static_cast<double>(target.memory_bytes);
  if (shape.rank == Rank::dense) return 3 * entries * value_bytes <= device_bytes;
  return 2 * entries * (value_bytes + 4) <= device_bytes &&
         3 * entries * (value_bytes + 8) <= host_memory_bytes();
}

double iteration_seconds(const Summary& matrix, const Target& target,
                         Preconditioner preconditioner) {
  const double latency = target.is_gpu() ? 8e-6 : 4e-6;
  const double streaming = streaming_seconds(matrix, target);
  if (preconditioner != Preconditioner::amg) return latency + streaming;
  // A GPU streams the finest level at its full rate, and keeps the others in its cache.
  return (1 + 4 * multigrid_levels(matrix)) * latency + (target.is_gpu() ? 2.5 : 5) * streaming;
}

std::int64_t affordable_iterations(double seconds, const Summary& matrix, const Target& target,
                                   Preconditioner preconditioner) {
  const double fewest = preconditioner == Preconditioner::amg ? 50 : 200;
  return std::llround(
      std::clamp(seconds / iteration_seconds(matrix, target, preconditioner), fewest, 1e9));
}

double multigrid_setup_seconds(const Summary& matrix, const Target& target, bool has_patterns) {
  // Each level costs launches, and at first also plans and waits for the sizes of patterns.
  struct Cost {
    double seconds_a_level;
    double streamings;
  };
  const Cost first = target.is_gpu() ? Cost{4.5e-3, 130} : Cost{1e-3, 250};
  const Cost again = target.is_gpu() ? Cost{2e-4, 30} : Cost{1e-4, 60};
  const Cost cost = has_patterns ? again : first;
  return cost.seconds_a_level * multigrid_levels(matrix) +
         cost.streamings * streaming_seconds(matrix, target);
}

double hopeful_factoring_seconds(const Summary& matrix, Rank rank, const Target& target) {
  const auto n = static_cast<double>(matrix.rows);
  if (rank == Rank::dense) return n * n * n / (target.is_gpu() ? 1e13 : 2e10);
  const host::Fill mesh{
      .entries = 2 * n * std::log2(n + 1) + matrix.entries / 2,
      .multiplications = 8 * n * std::sqrt(n) + matrix.entries * matrix.entries / (6 * n)};
  const double triangular_solves = target.is_gpu() ? 0.02 : 0;
  return factoring_seconds(mesh) + triangular_solves;
}

double factoring_seconds(const host::Fill& fill) {
  return fill.multiplications / sparse_multiplications_per_second +
         fill.entries * seconds_per_factor_entry;
}

}  // namespace lazysparse::detail::solvers
