#include "compiler/summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lazysparse::detail {
namespace {

/// a + b, at most `limit`, without overflow.
std::int64_t bounded_sum(std::int64_t a, std::int64_t b, std::int64_t limit) {
  return a > limit - b ? limit : a + b;
}

double squares_of_sum(double a, double b) { return std::pow(std::sqrt(a) + std::sqrt(b), 2); }

/// How much more than even rows the rows weigh: 1 if all are equally long.
double unevenness(double squares, double entries, std::int64_t count) {
  return entries > 0 ? std::max(1.0, squares * as_double(count) / (entries * entries)) : 1.0;
}

void clamp_estimates(Summary& s) {
  s.entries = std::min(s.entries, as_double(s.most_entries()));
  s.row_squares = std::min(s.row_squares, s.entries * as_double(s.longest_row));
  s.col_squares = std::min(s.col_squares, s.entries * as_double(s.longest_col));
}

}  // namespace

std::int64_t saturating_product(std::int64_t a, std::int64_t b) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  return b != 0 && a > most / b ? most : a * b;
}

std::int64_t Summary::most_entries() const {
  if (exact) return static_cast<std::int64_t>(entries);
  return std::min(saturating_product(rows, longest_row), saturating_product(cols, longest_col));
}

Summary even_summary(std::int64_t rows, std::int64_t cols, double entries, std::int64_t longest_row,
                     std::int64_t longest_col) {
  Summary s{.rows = rows,
            .cols = cols,
            .longest_row = std::min(longest_row, cols),
            .longest_col = std::min(longest_col, rows),
            .below = std::max<std::int64_t>(rows - 1, 0),
            .above = std::max<std::int64_t>(cols - 1, 0)};
  s.entries = std::min(entries, as_double(s.most_entries()));
  s.row_squares = s.entries * std::max(1.0, s.entries / std::max(1.0, as_double(rows)));
  s.col_squares = s.entries * std::max(1.0, s.entries / std::max(1.0, as_double(cols)));
  return s;
}

Summary typical_summary(std::int64_t rows, std::int64_t cols) {
  constexpr double typical_row = 8;
  return even_summary(rows, cols, typical_row * as_double(rows), cols, rows);
}

Summary full_summary(std::int64_t rows, std::int64_t cols) {
  return even_summary(rows, cols, as_double(rows) * as_double(cols), cols, rows);
}

Summary empty_summary(std::int64_t rows, std::int64_t cols) {
  return {.rows = rows, .cols = cols, .exact = true};
}

Summary diagonal_summary(std::int64_t size) {
  Summary s = even_summary(size, size, as_double(size), 1, 1);
  s.exact = true;
  s.below = s.above = 0;
  return s;
}

Summary transposed_summary(const Summary& of) {
  Summary s = of;
  std::swap(s.rows, s.cols);
  std::swap(s.row_squares, s.col_squares);
  std::swap(s.longest_row, s.longest_col);
  std::swap(s.below, s.above);
  return s;
}

Summary union_summary(const Summary& left, const Summary& right) {
  Summary s{.rows = left.rows,
            .cols = left.cols,
            .entries = left.entries + right.entries,
            .row_squares = squares_of_sum(left.row_squares, right.row_squares),
            .col_squares = squares_of_sum(left.col_squares, right.col_squares),
            .longest_row = bounded_sum(left.longest_row, right.longest_row, left.cols),
            .longest_col = bounded_sum(left.longest_col, right.longest_col, left.rows),
            .below = std::max(left.below, right.below),
            .above = std::max(left.above, right.above)};
  clamp_estimates(s);
  return s;
}

double product_work(const Summary& left, const Summary& right) {
  // The Cauchy-Schwarz bound on the sum over k of (length of column k) * (length of row k).
  return std::sqrt(left.col_squares * right.row_squares);
}

Summary product_summary(const Summary& left, const Summary& right) {
  // Products meet on one entry more often as rows lengthen. The square root fits stencils, and
  // errs on the large side for them; a row of the result is at least as long as one of `right`.
  const double work = product_work(left, right);
  const double left_length = left.entries / std::max(1.0, as_double(left.rows));
  const double right_length = right.entries / std::max(1.0, as_double(right.rows));
  const double overlap = std::sqrt(std::max(1.0, std::min(left_length, right_length)));

  Summary s = even_summary(left.rows, right.cols, work / overlap,
                           saturating_product(left.longest_row, right.longest_row),
                           saturating_product(left.longest_col, right.longest_col));
  s.row_squares *= unevenness(left.row_squares, left.entries, left.rows);
  s.col_squares *= unevenness(right.col_squares, right.entries, right.cols);
  s.below = bounded_sum(left.below, right.below, s.below);
  s.above = bounded_sum(left.above, right.above, s.above);
  clamp_estimates(s);
  return s;
}

}  // namespace lazysparse::detail
