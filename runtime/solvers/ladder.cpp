#include "runtime/solvers/ladder.hpp"

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/direct/factoring_cost.hpp"
#include "runtime/solvers/multigrid/hierarchy.hpp"
#include "runtime/solvers/structured/tridiagonal.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr Rung shifted_cholesky{Method::cholesky, When::may_be_definite,
                                "with a small shift, in case the matrix is only semidefinite",
                                true};
constexpr Rung regularised_lu{Method::lu, When::always,
                              "regularised, in case the matrix is singular", true};

/// Up to this, symmetry would save less time than a failed attempt costs.
constexpr std::int64_t tiny_size = 48;

/// With longer rows, setting up a preconditioner costs more than the model of it says.
constexpr double longest_rows_to_set_up = 256;

Preconditioner named_preconditioner(const Request& request) {
  const Preconditioner named = request.options.preconditioner;
  return named == Preconditioner::automatic ? Preconditioner::jacobi : named;
}

/// Whether solve may choose the preconditioners that need the operator formed.
bool may_set_up(const Shape& shape, const Summary& pattern, const Request& request,
                const Target& target) {
  return request.options.preconditioner == Preconditioner::automatic && request.options.check &&
         !request.matrix_free && shape.rank == Rank::sparse &&
         has_room_for_multigrid(shape, pattern, target) &&
         pattern.entries <= longest_rows_to_set_up * static_cast<double>(shape.rows);
}

/// Its products move fewer bytes than those of CG, and need no reductions. But the sums of long
/// rows tend to overestimate the spectrum, which wastes the polynomial.
bool starts_with_chebyshev(const Summary& pattern, const Target& target) {
  constexpr double longest_mean_row = 10;
  constexpr double clear_gain = 0.7;
  return pattern.entries <= longest_mean_row * as_double(pattern.rows) && !has_long_rows(pattern) &&
         iteration_seconds(pattern, target, Preconditioner::chebyshev) / chebyshev_gain <
             clear_gain * iteration_seconds(pattern, target, Preconditioner::jacobi);
}

Rung rival_rung(Method method, Preconditioner preconditioner, Entry entry) {
  return {method,
          method == Method::cg ? When::may_be_definite : When::not_hermitian,
          entry == Entry::if_slow ? "where the first rate predicts it to be cheaper"
                                  : "where it is cheaper on a pattern that comes again",
          false,
          preconditioner,
          entry};
}

void add_iterations(std::vector<Rung>& ladder, const Shape& shape, const Facts& facts,
                    const Request& request, const Target& target) {
  const Preconditioner named = named_preconditioner(request);
  const bool may_choose = may_set_up(shape, facts.summary, request, target);
  const auto first_try = [&](Method method, When when, std::string_view reason,
                             Preconditioner preconditioner) {
    ladder.push_back({method, when, reason, false, preconditioner});
  };
  const auto rival = [&](Preconditioner preconditioner, Entry entry) {
    if (may_choose) ladder.push_back(rival_rung(ladder.back().method, preconditioner, entry));
  };

  const Property stated = request.options.assume;
  const bool chebyshev_first = may_choose && starts_with_chebyshev(facts.summary, target);
  first_try(Method::cg, When::may_be_definite,
            request.matrix_free        ? "for an operator that is Hermitian"
            : !facts.hermitian         ? "the system is large, for values that are Hermitian"
            : stated == Property::none ? "the system is large, and Hermitian by its form"
                                       : "the system is large, and taken to be Hermitian",
            chebyshev_first ? Preconditioner::chebyshev : named);
  rival(Preconditioner::amg, Entry::if_slow);
  rival(Preconditioner::ic, Entry::if_repeated);
  rival(chebyshev_first ? Preconditioner::jacobi : Preconditioner::chebyshev, Entry::if_repeated);
  if (chebyshev_first)
    ladder.back().reason = "first if the diagonal is weak or dominant, or later if cheaper";
  if (stated != Property::positive_definite) {
    // MINRES needs a definite preconditioner, which for an indefinite matrix most are not.
    const bool is_definite = named == Preconditioner::none || named == Preconditioner::user;
    first_try(Method::minres, When::indefinite, "for Hermitian values that are not definite",
              is_definite ? named : Preconditioner::jacobi);
  }
  if (!facts.hermitian) {
    first_try(Method::bicgstab, When::not_hermitian, "for values that are not Hermitian", named);
    rival(Preconditioner::ilu, Entry::if_slow);
    rival(Preconditioner::amg, Entry::if_slow);
  }
  if (!facts.hermitian || named == Preconditioner::user) {
    first_try(Method::gmres, When::after_breakdown, "if a shorter recurrence fails",
              may_choose ? Preconditioner::ilu : named);
  }
}

void add_factorisations(std::vector<Rung>& ladder, const Shape& shape, const Facts& facts,
                        const Target& target) {
  const auto add = [&](Method method, When when) {
    ladder.push_back({method, when, route_of(method, shape, facts.summary, target)});
  };
  if (shape.rows > tiny_size) {
    add(Method::cholesky, When::may_be_definite);
    ladder.push_back(shifted_cholesky);
    add(Method::ldl, When::indefinite);
  }
  add(Method::lu, When::always);
  ladder.push_back(regularised_lu);
}

/// Then factors are quick, and fit even if they fill in.
bool is_small(const Shape& shape, const Target& target) {
  return shape.rows <= small_size &&
         (shape.rows <= tiny_size ||
          fits_for_factoring(as_double(shape.rows * shape.rows), shape, target));
}

std::vector<Rung> ladder_for_choice(const Request& request) {
  const Method method = request.options.method;
  Rung chosen{method, When::always, "the options name it"};
  if (is_iterative(method)) chosen.preconditioner = named_preconditioner(request);
  if (method == Method::cholesky) return {chosen, shifted_cholesky};
  if (method == Method::lu) return {chosen, regularised_lu};
  if (method == Method::tridiagonal)
    return {chosen, {Method::lu, When::after_breakdown, "with full pivoting of the rows"}};
  return {chosen};
}

}  // namespace

std::vector<Rung> for_diagonal_shares(std::vector<Rung> ladder, double least, double mean) {
  constexpr double good_share = 0.4;
  // If all rows have this, the condition number is at most 5, and Jacobi is done in 25 iterations.
  constexpr double dominant_share = 0.6;
  const auto jacobi = std::ranges::find_if(ladder, [](const Rung& rung) {
    return rung.entry == Entry::if_repeated && rung.preconditioner == Preconditioner::jacobi;
  });
  if (jacobi == ladder.end() || (least >= good_share && mean < dominant_share)) return ladder;
  std::ranges::find(ladder, Preconditioner::chebyshev, &Rung::preconditioner)->preconditioner =
      Preconditioner::jacobi;
  *jacobi = rival_rung(Method::cg, Preconditioner::chebyshev, Entry::if_repeated);
  return ladder;
}

std::vector<Rung> ladder_for(const Shape& shape, const Facts& facts, const Request& request,
                             const Target& target) {
  if (request.options.method != Method::automatic) return ladder_for_choice(request);
  std::vector<Rung> ladder;
  if (request.matrix_free) {
    add_iterations(ladder, shape, facts, request, target);
    return ladder;
  }
  const Summary& pattern = facts.summary;
  if (pattern.below == 0 || pattern.above == 0) {
    const bool is_diagonal = pattern.below == pattern.above;
    // Substitution would take its rows one at a time.
    if (target.is_gpu() && !is_diagonal && has_tridiagonal_pattern(pattern) &&
        shape.rows > small_size)
      ladder.push_back({Method::tridiagonal, When::always, "the matrix is bidiagonal"});
    ladder.push_back({Method::triangular, When::always,
                      is_diagonal ? "the matrix is diagonal" : "the matrix is triangular"});
    ladder.push_back(regularised_lu);
    return ladder;
  }

  const Property stated = request.options.assume;
  if (stated == Property::diagonal || stated == Property::triangular) {
    ladder.push_back({Method::triangular, When::always, "the options state that it fits"});
  } else if (facts.weight == 1) {
    ladder.push_back({Method::triangular, When::triangular, "for values that fill one triangle"});
  }
  if (shape.rank == Rank::sparse && shape.rows > 2 && has_tridiagonal_pattern(pattern)) {
    ladder.push_back({Method::tridiagonal, When::always, "the matrix is tridiagonal"});
  } else if (request.task == Task::solve &&
             (!is_small(shape, target) || request.options.preconditioner == Preconditioner::user)) {
    add_iterations(ladder, shape, facts, request, target);
  } else if (request.task == Task::solve && shape.rows > small_size / 2 && !facts.hermitian &&
             !target.is_gpu() && may_set_up(shape, pattern, request, target)) {
    // At this size only a CPU's LU is slow enough to lose.
    ladder.push_back(rival_rung(Method::bicgstab, Preconditioner::ilu, Entry::if_repeated));
  }
  add_factorisations(ladder, shape, facts, target);
  return ladder;
}

}  // namespace lazysparse::detail::solvers
