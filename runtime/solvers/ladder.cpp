#include "runtime/solvers/ladder.hpp"

#include "runtime/solvers/costs.hpp"
#include "runtime/solvers/factors.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr Rung shifted_cholesky{Method::cholesky, When::may_be_definite,
                                "with a small shift, in case the matrix is only semidefinite",
                                true};
constexpr Rung regularised_lu{Method::lu, When::always,
                              "regularised, in case the matrix is singular", true};

std::vector<Rung> ladder_for_choice(Method method) {
  const Rung chosen{method, When::always, "the options name it"};
  if (method == Method::cholesky) return {chosen, shifted_cholesky};
  if (method == Method::lu) return {chosen, regularised_lu};
  return {chosen};
}

}  // namespace

std::vector<Rung> ladder_for(const Shape& shape, const Facts& facts, const Request& request,
                             const Target& target) {
  if (request.options.method != Method::automatic) return ladder_for_choice(request.options.method);
  const Summary& pattern = facts.summary;
  if (pattern.below == 0 || pattern.above == 0) {
    const bool is_diagonal = pattern.below == pattern.above;
    return {{Method::triangular, When::always,
             is_diagonal ? "the matrix is diagonal" : "the matrix is triangular"},
            regularised_lu};
  }

  std::vector<Rung> ladder;
  const Property stated = request.options.assume;
  if (stated == Property::diagonal || stated == Property::triangular) {
    ladder.push_back({Method::triangular, When::always, "the options state that it fits"});
  } else if (facts.weight == 1) {
    ladder.push_back({Method::triangular, When::triangular, "for values that fill one triangle"});
  }
  const bool is_small = shape.rows <= small_size;
  const bool is_dense = shape.rank == Rank::dense || shape.rows <= largest_dense_size(target);
  if (!is_small && request.task == Task::solve) {
    const double seconds = fits_for_factoring(pattern.entries, shape, target)
                               ? hopeful_factoring_seconds(pattern, shape.rank, target)
                               : 0;
    const double lu_seconds = is_dense ? seconds : lu_over_cholesky * seconds;
    ladder.push_back({Method::cg, When::may_be_definite,
                      !facts.hermitian ? "the system is large, for values that are Hermitian"
                      : stated == Property::none ? "the system is large, and Hermitian by its form"
                                                 : "the system is large, and taken to be Hermitian",
                      false, seconds});
    if (stated != Property::positive_definite) {
      ladder.push_back({Method::minres, When::indefinite,
                        "for Hermitian values that are not definite", false, lu_seconds});
    }
    if (!facts.hermitian) {
      ladder.push_back({Method::bicgstab, When::not_hermitian, "for values that are not Hermitian",
                        false, lu_seconds});
    }
  }
  if (!is_dense) {
    ladder.push_back({Method::cholesky, When::may_be_definite,
                      "sparse, for Hermitian values with a diagonal of one sign"});
    ladder.push_back(shifted_cholesky);
  }
  ladder.push_back({Method::lu, When::always,
                    !is_dense         ? "sparse, for any matrix that is not singular"
                    : target.is_gpu() ? "dense, with cusolverDn getrf and getrs"
                    : is_small        ? "dense, as the system is small"
                                      : "dense, like the matrix"});
  ladder.push_back(regularised_lu);
  return ladder;
}

}  // namespace lazysparse::detail::solvers
