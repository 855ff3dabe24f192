// The libraries that factors can come from, and what each takes.
#pragma once

#include "compiler/operation.hpp"
#include "compiler/target.hpp"
#include "runtime/backend/sparse_factoriser.hpp"
#include "runtime/solvers/direct/factoring_cost.hpp"
#include "runtime/solvers/host/orders.hpp"

namespace lazysparse::detail::solvers {

[[nodiscard]] Elimination elimination_of(Method method);

/// Up to this size, dense factors beat sparse ones on a pattern that is new.
[[nodiscard]] std::int64_t largest_dense_size(const Target& target);

/// Then the guess at the fill is for the worst case, and may be a thousand times too high.
[[nodiscard]] bool may_end_in_dense_core(const Summary& matrix);

/// Guessed from the summary.
[[nodiscard]] host::Fill expected_fill(const Summary& matrix);

struct Workload {
  Elimination kind;
  Shape shape;
  Summary matrix;
  Target target;
  /// The right-hand sides.
  std::int64_t columns = 1;

  /// With LU in place of an LDL that the route lacks, or has only in a slower form.
  [[nodiscard]] Workload suited_to(Route route) const;

  [[nodiscard]] FactoringCost cost_on(Route route, const host::Fill& fill) const;
  [[nodiscard]] FactoringCost expected_cost_on(Route route) const;

  [[nodiscard]] bool may_use_cusolver() const;
  /// For a pattern that is new, if the optional libraries load as expected.
  [[nodiscard]] Route first_route() const;
  /// The seconds that each set of values would save by leaving a dense first route for cuDSS.
  [[nodiscard]] double gain_by_cudss() const;
  /// The best that uses no sparse factorisation of the device.
  [[nodiscard]] Route last_route() const;
};

}  // namespace lazysparse::detail::solvers
