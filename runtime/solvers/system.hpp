// The operator of a square system, and what one pass over its present values tells about it.
#pragma once

#include <lazysparse/errors.hpp>
#include <lazysparse/solve_report.hpp>
#include <limits>
#include <string>

#include "runtime/solvers/kept.hpp"

namespace lazysparse::detail::solvers {

inline constexpr double double_epsilon = std::numeric_limits<double>::epsilon();

constexpr double epsilon_of(Element element) {
  return is_single(element) ? std::numeric_limits<float>::epsilon() : double_epsilon;
}

/// A matrix that comes this near to a singular one, relative to its entries, may be one that was
/// rounded on its way in, or whose zero pivot was rounded by us.
constexpr double singular_distance(Element element) {
  return epsilon_of(element) / 2 + 16 * double_epsilon;
}

/// Throws InputError unless `norm`, of the operand `what`, is finite.
void require_finite(double norm, std::string_view function, std::string_view what);

struct Survey final : Datum {
  Survey(const Term& row_sums, const Term& entries) : magnitude_sums(row_sums), diagonal(entries) {}

  [[nodiscard]] std::int64_t bytes() const override {
    return magnitude_sums.bytes() + diagonal.bytes();
  }
  /// Such a diagonal is necessary for a matrix that is semidefinite, of either sign.
  [[nodiscard]] bool diagonal_has_one_sign() const {
    return (least_diagonal >= 0) != (greatest_diagonal <= 0);
  }
  [[nodiscard]] double extreme_diagonal() const {
    return greatest_diagonal > -least_diagonal ? greatest_diagonal : least_diagonal;
  }

  Kept magnitude_sums;
  Kept diagonal;
  double least_positive_sum = 1;
  double greatest_sum = 1;
  /// Of the real parts.
  double least_diagonal = 0;
  double greatest_diagonal = 0;
  bool diagonal_has_zero = false;
  /// Its diagonal allows a Hermitian matrix to be semidefinite, but has a zero with entries beside
  /// it, which does not.
  bool is_saddle_point = false;
  /// Of the share that a diagonal entry has in its row's sum, over the rows that are not empty.
  double least_share = 1;
  double greatest_share = 1;
  /// Over all rows.
  double mean_share = 1;
  /// Up to rounding, by its form or its values.
  bool hermitian = false;
  /// That, or the user says so. It steers the choice of method, and is not trusted for the answer.
  bool passes_as_hermitian = false;
  /// The values of a stored matrix fill one triangle at most, whatever its pattern.
  bool triangular = false;
};

/// Those of the planner, and symmetry if it is stated.
[[nodiscard]] Facts facts_with(const Term& matrix, Property stated);

/// Of a square matrix in double precision: the sum of magnitudes in each row, and the diagonal. A
/// user's operator gets estimated sums, and in place of its diagonal those with one sign.
struct RowMeasures {
  Term sums;
  Term diagonal;
};
[[nodiscard]] RowMeasures row_measures(const Term& matrix);

struct Triangles {
  bool lower = false;
  bool upper = false;
};
/// Whether the present values are lower triangular, and whether upper. Waits.
[[nodiscard]] Triangles triangles_of(const Term& matrix);

struct System {
  /// Throws InputError if the operator holds NaN or Inf.
  System(Engine& owner, const Term& operator_as_written, Property stated = Property::none);

  /// What each row is divided by, to bring all to a common size. Positive.
  [[nodiscard]] Term row_sizes() const;

  /// For whoever turns that error into the ending of an attempt.
  void note_refusal(const OutOfMemory& error) const;

  Engine& engine;
  Term written;
  /// In double precision, and lazy if `written` is.
  Term matrix;
  /// The precision whose rounding may have hidden a singularity.
  Element data_element;
  std::int64_t size;
  Facts facts;
  /// Stands for the present values.
  ArtefactKey key;
  std::shared_ptr<const Survey> survey;
  /// The right-hand sides, which can change the best library for factors.
  std::int64_t columns = 1;
  /// What the present attempt knows of its lack of memory, for the message of a failure.
  mutable std::string shortage;
};

}  // namespace lazysparse::detail::solvers
