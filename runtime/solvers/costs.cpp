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

}  // namespace

bool fits_for_factoring(double entries, const Shape& shape, const Target& target) {
  const auto value_bytes = static_cast<double>(size_of(double_element(shape.element)));
  const auto device_bytes = static_cast<double>(target.memory_bytes);
  if (shape.rank == Rank::dense) return 3 * entries * value_bytes <= device_bytes;
  return 2 * entries * (value_bytes + 4) <= device_bytes &&
         3 * entries * (value_bytes + 8) <= host_memory_bytes();
}

std::int64_t affordable_iterations(double seconds, const Summary& matrix, const Target& target) {
  const double bytes = 12 * matrix.entries + 88 * static_cast<double>(matrix.rows);
  const double each = target.is_gpu() ? 8e-6 + bytes / 3e12 : 4e-6 + bytes / 1.5e10;
  return std::llround(std::clamp(seconds / each, 200.0, 1e9));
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
