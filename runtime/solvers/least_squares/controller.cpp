#include "runtime/solvers/least_squares/controller.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <lazysparse/errors.hpp>
#include <limits>

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/least_squares/problem.hpp"
#include "runtime/solvers/least_squares/qr_factors.hpp"
#include "runtime/solvers/least_squares/routes.hpp"
#include "runtime/solvers/notation.hpp"
#include "runtime/solvers/note.hpp"
#include "runtime/solvers/written_operator.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// What the automatic choice has learnt about a pattern.
struct LstsqExperience {
  /// For a right-hand side; infinite if LSMR gave up, and 0 if it has not run.
  double iterations = 0;
  /// The routes that found no full rank, or no room.
  std::bitset<8> failed;
  std::int64_t solves = 0;
  /// The seconds that LU would have saved.
  double forgone = 0;
  /// Stands for the latest values, which so many solves in a row have had.
  std::uint64_t values = 0;
  std::int64_t solves_with_values = 1;
};

class Controller {
 public:
  Controller(Engine& engine, const Term& matrix, const Term& rhs, const Request& request)
      : request_(request),
        problem_(engine, matrix, request),
        rhs_(rhs),
        costs_(shape_of(matrix), facts_of(matrix).summary, request.damping > 0, engine.target),
        ladder_(routes_for(costs_, request)) {
    if (request.options.method != Method::automatic || request.rank_tolerance) return;
    note_.emplace(engine, matrix, request.damping > 0 ? "damped lstsq" : "lstsq");
    if (const auto known = note_->read()) heed(*known);
  }

  Term solve_column(const Term& rhs, std::int64_t column) {
    const Term b = in_double(rhs);
    const double norm = read_scalars({length(b)}, {b}).front();
    require_finite(norm, "lstsq", "right-hand side");
    const Term zero = zero_vector(problem_.element, problem_.matrix.cols());
    const bool is_trivial = norm == 0 || problem_.sizes->greatest_row == 0;
    const Fit fit = is_trivial ? Fit{} : climb(b, column);

    Term x = untyped::cast(fit.x.value_or(zero), problem_.element);
    const double residual =
        read_scalars({length(b - apply_by_parts(problem_.matrix, x))}, {x}).front();
    if (std::isfinite(residual)) {
      record_.add_column(fit.ending, norm == 0 ? 0 : residual / norm);
      return x;
    }
    record_.add_column(Ending::overflow, 1);
    return computed(zero);
  }

  Answer finish(const Term& x) {
    experience_.values = problem_.sizes->id();
    if (note_) note_->write(experience_);
    Answer answer = record_.answer(x);
    if (answer.ending == Ending::too_large) answer.figures = figures_;
    return answer;
  }

 private:
  [[nodiscard]] double columns() const { return as_double(rhs_.cols()); }
  [[nodiscard]] bool has_failed(LstsqRoute route) const {
    return experience_.failed[static_cast<std::size_t>(route)];
  }

  void heed(const LstsqExperience& experience) {
    constexpr std::int64_t solves_until_retry = 32;  // since the rank belongs to the values
    experience_ = experience;
    if (++experience_.solves % solves_until_retry == 0) experience_.failed.reset();
    const bool has_same_values = experience.values == problem_.sizes->id();
    experience_.solves_with_values = has_same_values ? experience.solves_with_values + 1 : 1;
    weigh_lu();
    postpone_failures();
    weigh_iteration();
  }

  /// LU goes before dense QR once its analysis would have paid for itself.
  void weigh_lu() {
    const auto first = std::ranges::find_if(ladder_, is_direct, &LstsqRung::route);
    if (first == ladder_.end() || first->route != LstsqRoute::dense_qr) return;
    const RouteCost lu = costs_.of_lu(true);
    const double gain = costs_.of(LstsqRoute::dense_qr).again(columns()) - lu.again(columns());
    // QR that is done already has nothing left to lose.
    if (experience_.solves_with_values == 1) experience_.forgone += std::max(gain, 0.0);
    if (gain > 0 && experience_.forgone >= lu.once) ladder_.insert(first, rung_for(LstsqRoute::lu));
  }

  void postpone_failures() {
    // LSMR to its limit stays behind them: with new values they may succeed, and it may not.
    const auto end = std::ranges::find(ladder_, LstsqRoute::full_lsmr, &LstsqRung::route);
    std::stable_partition(ladder_.begin(), end,
                          [&](const LstsqRung& step) { return !has_failed(step.route); });
  }

  /// LSMR comes first if it costs less than factors, which all solves with the same values share.
  void weigh_iteration() {
    const bool is_planned = ladder_.front().route == LstsqRoute::brief_lsmr;
    const LstsqRoute rival = ladder_[is_planned ? 1 : 0].route;
    // A guess or a preconditioner may change how it fares.
    if (!is_direct(rival) || has_failed(rival) || has_help()) return;
    const double solves = columns() * as_double(experience_.solves_with_values);
    const double iterations = experience_.iterations > 0 ? experience_.iterations : few_iterations;
    const double iterating = solves * costs_.of(LstsqRoute::brief_lsmr).again(iterations);
    const RouteCost factoring = rival == LstsqRoute::lu ? costs_.of_lu(true) : costs_.of(rival);
    const bool is_cheaper =
        iterating < factoring.again(solves) || (is_planned && rival == LstsqRoute::sparse_qr &&
                                                iterating < analysed_cost_of(rival).again(solves));
    if (is_planned && !is_cheaper) first_rung_ = 1;
    if (!is_planned && is_cheaper)
      ladder_.insert(ladder_.begin(), rung_for(LstsqRoute::brief_lsmr));
  }

  [[nodiscard]] bool has_help() const {
    return request_.options.initial_guess.term || request_.options.approximate_inverse.term;
  }

  [[nodiscard]] RouteCost analysed_cost_of(LstsqRoute route) const {
    if (route != LstsqRoute::sparse_qr) return costs_.of(route);
    return costs_.of_sparse_qr(sparse_qr_ordering(problem_.engine, problem_.formed()));
  }

  Fit climb(const Term& b, std::int64_t column) {
    if (cancelled_) return {Ending::cancelled};
    Fit latest;
    bool has_dense_qr_run = false;
    column_iterations_ = 0;
    for (std::size_t k = first_rung_; k < ladder_.size(); ++k) {
      const auto [route, rung] = ladder_[k];
      const Fit fit = by_rung(k, b, column);
      if (fit.ending == Ending::too_large) figures_ = fit.figures;
      Rung tried = rung;
      if (!is_direct(route)) tried.preconditioner = preconditioner();
      record_.add_attempt(tried, fit.ending, fit.iterations);
      learn(route, fit);
      latest = {fit.ending, fit.x ? fit.x : latest.x};
      cancelled_ = fit.ending == Ending::cancelled;
      has_dense_qr_run |= route == LstsqRoute::dense_qr && fit.ending != Ending::too_large;
      if (is_success(fit.ending)) first_rung_ = k;
      if (route == LstsqRoute::sparse_qr && fit.ending == Ending::rank_deficient) postpone_lu(k);
      if (is_success(fit.ending) || cancelled_) break;
      if (route == LstsqRoute::sparse_qr && !costs_.on_gpu() &&
          is_weighted_without_rank(problem_)) {
        ladder_.erase(std::remove_if(
                          ladder_.begin() + k + 1, ladder_.end(),
                          [](const LstsqRung& step) { return step.route != LstsqRoute::dense_qr; }),
                      ladder_.end());
        latest.ending = may_factor() ? Ending::uneven_rows : Ending::rank_deficient;
      }
    }
    if (latest.ending == Ending::uneven_rows && may_factor() && !has_dense_qr_run)
      latest.ending = Ending::uneven_and_too_large;
    return latest;
  }

  [[nodiscard]] bool may_factor() const {
    return request_.options.method == Method::automatic && !request_.matrix_free;
  }

  /// It would most likely find the same lack of rank, at a higher cost.
  void postpone_lu(std::size_t after) {
    std::stable_partition(ladder_.begin() + after, ladder_.end(),
                          [](const LstsqRung& step) { return step.route != LstsqRoute::lu; });
    experience_.failed.set(static_cast<std::size_t>(LstsqRoute::lu));
  }

  void learn(LstsqRoute route, const Fit& fit) {
    if (fit.ending == Ending::uneven_rows || fit.ending == Ending::cancelled) return;
    if (is_direct(route)) {
      experience_.failed[static_cast<std::size_t>(route)] = !is_success(fit.ending);
    } else if (!has_help() && fit.ending != Ending::iteration_limit) {
      experience_.iterations = is_success(fit.ending) ? as_double(fit.iterations)
                                                      : std::numeric_limits<double>::infinity();
    }
  }

  Fit by_rung(std::size_t k, const Term& b, std::int64_t column) {
    const LstsqRoute route = ladder_[k].route;
    try {
      return is_direct(route) ? by_factors(route, b, column) : by_iteration(k, b, column);
    } catch (const OutOfMemory&) {
      if (route == ladder_.back().route) throw;  // nothing is left to try
      return {is_direct(route) ? Ending::too_large : Ending::no_room};
    }
  }

  /// QR takes all right-hand sides at once.
  Fit by_factors(LstsqRoute route, const Term& b, std::int64_t column) {
    if (route == LstsqRoute::lu) return fit_by_lu(problem_, b);
    if (!all_by_qr_) {
      const Term all = rhs_.rank() == Rank::vector ? b : in_double(rhs_);
      const Fit fit = route == LstsqRoute::sparse_qr
                          ? fit_by_sparse_qr(problem_, all)
                          : fit_by_dense_qr(problem_, all, request_.rank_tolerance);
      if (!fit.x) return fit;
      all_by_qr_ = fit.x;
    }
    return {Ending::solved, column_of(*all_by_qr_, column)};
  }

  /// LSMR gets the time that the next rung would take, and more if that rung's analysis says so.
  Fit by_iteration(std::size_t k, const Term& b, std::int64_t column) {
    LsmrSettings settings = settings_for(column);
    const auto run = [&] {
      const Fit fit = fit_by_lsmr(problem_, b, settings);
      column_iterations_ += fit.iterations;
      return fit;
    };
    if (ladder_[k].route == LstsqRoute::full_lsmr) return run();
    const LstsqRoute rival = ladder_[k + 1].route;
    const auto patience_for = [&](RouteCost cost) {
      const double seconds = cost.first(columns()) / columns();
      const double known = std::isfinite(experience_.iterations) ? experience_.iterations : 0;
      return std::max(seconds / costs_.of(LstsqRoute::brief_lsmr).step, 3 * known);
    };
    settings.patience = patience_for(costs_.of(rival));
    Fit first = run();
    if (first.ending != Ending::too_slow) return first;
    const double longer = patience_for(analysed_cost_of(rival));
    if (longer < 3 * *settings.patience) return first;
    settings.patience = longer;
    settings.most_iterations -= first.iterations;
    Fit second = run();
    second.iterations += first.iterations;
    return second;
  }

  [[nodiscard]] Preconditioner preconditioner() const {
    return request_.options.approximate_inverse.term ? Preconditioner::user : Preconditioner::none;
  }

  [[nodiscard]] LsmrSettings settings_for(std::int64_t column) const {
    const SolveOptions& options = request_.options;
    const Term& A = problem_.matrix;
    const std::int64_t runs = is_single(problem_.element) ? 3 : 1;  // with those that polish
    LsmrSettings settings{
        options.max_iterations.value_or(runs * default_iterations(std::min(A.rows(), A.cols())))};
    if (const auto& guess = options.initial_guess.term) {
      settings.guess = in_double(column_of(*guess, column));
      require_finite(read_scalars({length(*settings.guess)}, {*settings.guess}).front(), "lstsq",
                     "initial guess");
    }
    if (const auto& N = options.approximate_inverse.term) {
      settings.preconditioner = with_parts_in_double(*N);
    }
    if (options.progress) {
      settings.tell = [this, column](std::int64_t iterations, double residual) {
        return request_.options.progress(
            {Method::lsmr, preconditioner(), column, column_iterations_ + iterations, residual});
      };
    }
    return settings;
  }

  Request request_;
  LeastSquares problem_;
  Term rhs_;
  RouteCosts costs_;
  std::vector<LstsqRung> ladder_;
  std::size_t first_rung_ = 0;
  std::string figures_;
  std::optional<Note<LstsqExperience>> note_;
  LstsqExperience experience_;
  std::optional<Term> all_by_qr_;
  std::int64_t column_iterations_ = 0;
  bool cancelled_ = false;
  Record record_;
};

}  // namespace

std::vector<Rung> least_squares_ladder(const Shape& shape, const Facts& facts,
                                       const Request& request, const Target& target) {
  std::vector<Rung> rungs;
  for (const LstsqRung& step :
       routes_for({shape, facts.summary, request.damping > 0, target}, request)) {
    rungs.push_back(step.rung);
  }
  return rungs;
}

Answer solve_least_squares(Engine& engine, const Term& matrix, const Term& rhs,
                           const Request& request) {
  Controller controller(engine, matrix, rhs, request);
  return controller.finish(for_each_column(
      rhs, [&](const Term& b, std::int64_t column) { return controller.solve_column(b, column); }));
}

}  // namespace lazysparse::detail::solvers
