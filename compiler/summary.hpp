// What the planner knows about a sparsity pattern, and how that is estimated for results.
#pragma once

#include <cstdint>

namespace lazysparse::detail {

struct Summary {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  /// An estimate, unless `exact`.
  double entries = 0;
  bool exact = false;
  /// Sums of squared row and column lengths, estimated for results. They size products.
  double row_squares = 0;
  double col_squares = 0;
  // The rest are upper bounds, never estimates.
  std::int64_t longest_row = 0;
  std::int64_t longest_col = 0;
  /// How far entries reach below and above the diagonal.
  std::int64_t below = 0;
  std::int64_t above = 0;

  /// An upper bound on the entries.
  [[nodiscard]] std::int64_t most_entries() const;
};

/// Entries spread evenly, with rows and columns no longer than given.
Summary even_summary(std::int64_t rows, std::int64_t cols, double entries, std::int64_t longest_row,
                     std::int64_t longest_col);
/// Where nothing is known.
Summary typical_summary(std::int64_t rows, std::int64_t cols);
Summary full_summary(std::int64_t rows, std::int64_t cols);
Summary empty_summary(std::int64_t rows, std::int64_t cols);
Summary diagonal_summary(std::int64_t size);
Summary transposed_summary(const Summary& of);
Summary union_summary(const Summary& left, const Summary& right);
Summary product_summary(const Summary& left, const Summary& right);

/// Multiplications in the sparse product. Exact for a matrix times its own transpose.
double product_work(const Summary& left, const Summary& right);

inline double as_double(std::int64_t size) { return static_cast<double>(size); }

/// a * b for sizes, which stops at the largest int64.
std::int64_t saturating_product(std::int64_t a, std::int64_t b);

}  // namespace lazysparse::detail
