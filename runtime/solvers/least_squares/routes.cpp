#include "runtime/solvers/least_squares/routes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/solvers/costs.hpp"

#include "runtime/solvers/host/suitesparse/library.hpp"
#include "runtime/solvers/least_squares/qr_factors.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr RouteCost out_of_reach{0, std::numeric_limits<double>::infinity(), 0};
/// Unless the options name it, dense QR is not tried beyond this.
constexpr double bearable_seconds = 200;

}  // namespace

Workload augmented_workload(const Shape& shape, double entries, const Target& target) {
  const std::int64_t size = shape.rows + shape.cols;
  const double corner = as_double(std::max(shape.rows, shape.cols));
  return {Elimination::lu,
          {Rank::sparse, shape.element, size, size},
          even_summary(size, size, 2 * entries + corner, size, size),
          target};
}

LstsqRung rung_for(LstsqRoute route, bool named) {
  const auto rung = [&](Method method, std::string_view reason) {
    return LstsqRung{route, {method, When::always, reason}};
  };
  const std::string_view by_name = "the options name it";
  switch (route) {
    case LstsqRoute::brief_lsmr: return rung(Method::lsmr, "while it costs less than factors");
    case LstsqRoute::full_lsmr:
      return rung(Method::lsmr, named ? by_name : "to its limit, for a matrix of any rank");
    case LstsqRoute::sparse_qr: return rung(Method::qr, sparse_qr_reason(false));
    case LstsqRoute::lu:
      return rung(Method::lu,
                  named ? by_name : "of the augmented system, for a matrix of full rank");
    case LstsqRoute::dense_qr: break;
  }
  return rung(Method::qr, "dense, with pivoting, for any rank and weights");
}

RouteCosts::RouteCosts(const Shape& shape, const Summary& summary, bool is_damped,
                       const Target& target)
    : shape_{shape.rank, shape.element, shape.rows + (is_damped ? shape.cols : 0), shape.cols},
      entries_(shape.rank == Rank::dense ? as_double(shape.rows) * as_double(shape.cols)
                                         : summary.entries + as_double(shape_.rows - shape.rows)),
      longer_(as_double(std::max(shape_.rows, shape_.cols))),
      shorter_(as_double(std::min(shape_.rows, shape_.cols))),
      target_(target) {}

RouteCost RouteCosts::of(LstsqRoute route) const {
  if (!is_direct(route)) return of_lsmr();
  if (route == LstsqRoute::dense_qr) return of_dense_qr();
  if (route == LstsqRoute::lu) return of_lu(false);
  return of_sparse_qr(expected_qr_ordering());
}

host::QrOrdering RouteCosts::expected_qr_ordering() const {
  const double row = entries_ / longer_;
  return {{},
          shorter_ * (std::log2(shorter_ + 1) + row),
          shorter_ * (8 * std::sqrt(shorter_) + row * row)};
}

RouteCost RouteCosts::of_lsmr() const {
  const Summary matrix = even_summary(shape_.rows, shape_.cols, entries_, shape_.cols, shape_.rows);
  const double products = 2 * iteration_seconds(matrix, target_, Preconditioner::jacobi);
  return target_.is_gpu() ? RouteCost{3.6e-3, 9e-4, products + 1.1e-5}
                          : RouteCost{2e-3, 5e-4, products};
}

RouteCost RouteCosts::of_lu(bool is_settled) const {
  if (shape_.rank == Rank::dense) return out_of_reach;
  const Workload workload = augmented_workload(shape_, entries_, target_);
  const bool moves_on = is_settled && workload.gain_by_cudss() > 0;
  const FactoringCost cost =
      workload.expected_cost_on(moves_on ? Route::cudss : workload.first_route());
  if (!cost.fits) return out_of_reach;
  // The tests of rank and the refinement take a dozen solves, and their plans.
  const double checks = target_.is_gpu() ? 5e-4 : 2e-3;
  return {2e-3 + cost.analysis, checks + cost.numeric + 9 * cost.solve,
          checks / 4 + 3 * cost.solve};
}

// Each pivot streams the rest of the matrix. A wide one is factored twice.
RouteCost RouteCosts::of_dense_qr() const {
  if (!dense_qr_fits(shape_, target_)) return out_of_reach;
  const double passes = shape_.rows < shape_.cols ? 2 : 1;
  const double updates = arithmetic() * shorter_ * shorter_ * (longer_ - shorter_ / 3) / 2;
  const double size = arithmetic() * longer_ * shorter_;
  if (!target_.is_gpu()) return {0, passes * (5e-10 * updates + 5e-9 * size), passes * 1e-9 * size};
  return {0, 6e-4 + passes * (8e-6 * shorter_ + 8e-12 * updates + 2e-10 * size),
          passes * (2e-6 * shorter_ + 3e-10 * size)};
}

RouteCost RouteCosts::of_sparse_qr(const host::QrOrdering& ordering) const {
  if (shape_.rank == Rank::dense || !host::has_suitesparse()) return out_of_reach;
  const double tallness = longer_ / shorter_;
  return {1e-4 + 4e-8 * entries_ + 3e-7 * shorter_,
          2e-4 + 1e-7 * entries_ +
              arithmetic() * tallness * (2e-8 * ordering.entries + 2e-10 * ordering.operations),
          5e-5 + arithmetic() * tallness * 5e-9 * ordering.entries};
}

// A GPU turns to the host only for what it cannot do in a few seconds.
bool RouteCosts::prefers_sparse_qr() const {
  const double dense = of_dense_qr().first(1);
  return dense > (target_.is_gpu() ? 3 : 3e-4) && of(LstsqRoute::sparse_qr).first(1) < dense;
}

std::vector<LstsqRung> routes_for(const RouteCosts& costs, const Request& request) {
  const Method method = request.options.method;
  if (request.rank_tolerance) return {rung_for(LstsqRoute::dense_qr)};
  if (method == Method::lu) return {rung_for(LstsqRoute::lu, true)};
  if (method == Method::lsmr || request.matrix_free) {
    return {rung_for(LstsqRoute::full_lsmr, method == Method::lsmr)};
  }
  const auto seconds = [&](LstsqRoute route) { return costs.of(route).first(1); };
  const double dense = seconds(LstsqRoute::dense_qr);
  std::vector<LstsqRung> ladder;
  if (costs.prefers_sparse_qr()) {
    ladder.push_back(rung_for(LstsqRoute::sparse_qr));
    ladder.back().rung.reason = sparse_qr_reason(costs.on_gpu());
  }
  if (method == Method::qr) {
    if (ladder.empty() || dense <= bearable_seconds)
      ladder.push_back(rung_for(LstsqRoute::dense_qr));
    return ladder;
  }

  if (seconds(LstsqRoute::lu) < dense) ladder.push_back(rung_for(LstsqRoute::lu));
  // Sparse QR sends every right-hand side to the host, so a GPU tries it only after LU.
  std::ranges::stable_sort(ladder, {}, [&](const LstsqRung& step) {
    return std::pair(costs.on_gpu() && step.route == LstsqRoute::sparse_qr, seconds(step.route));
  });
  const RouteCost lsmr = costs.of(LstsqRoute::full_lsmr);
  const std::int64_t shorter = std::min(costs.shape().rows, costs.shape().cols);
  if (dense > std::min(lsmr.first(as_double(default_iterations(shorter))), bearable_seconds)) {
    ladder.push_back(rung_for(LstsqRoute::full_lsmr));
  }
  if (dense <= bearable_seconds) ladder.push_back(rung_for(LstsqRoute::dense_qr));
  const LstsqRoute first = ladder.front().route;
  if (is_direct(first) && seconds(first) > lsmr.first(few_iterations)) {
    ladder.insert(ladder.begin(), rung_for(LstsqRoute::brief_lsmr));
  }
  return ladder;
}

}  // namespace lazysparse::detail::solvers
