// The steps that are not fused, each described in compiler/steps.hpp. Any size may be zero. Outputs
// arrive uninitialised, and overlap no operand. Sizes that a routine cannot index are an InputError
// that says "index overflow".
#pragma once

#include <cstdint>
#include <memory>

#include "compiler/digest.hpp"
#include "compiler/gemm_shape.hpp"
#include "runtime/backend/pattern_product.hpp"
#include "runtime/backend/term_list.hpp"
#include "runtime/memory/storage.hpp"

namespace lazysparse::detail {

struct SparseRef {
  const Pattern& pattern;
  ArrayRef values;
};

struct Inspection {
  /// Exact in every field.
  Summary summary;
  Digest digest;
};

/// A pattern, and where its entries come from.
struct MappedPattern {
  std::shared_ptr<Pattern> pattern;
  std::shared_ptr<Pattern> sources;
};

/// Groups of rows that are strongly tied to each other, for multigrid.
struct Aggregates {
  /// Rows x aggregates. A row that needs no coarse level is in none.
  std::shared_ptr<Pattern> members;
  /// The diagonal and the strong entries. Null if those are all.
  std::shared_ptr<Pattern> strong;
};

/// The order in which the rows of a square pattern can be eliminated. A row's level is one more
/// than the highest of the rows that it needs, so the rows of a level are independent.
struct RowLevels final : Datum {
  [[nodiscard]] std::int64_t bytes() const override { return diagonal.bytes() + order.bytes(); }

  /// How many levels each triangle has.
  std::int64_t lower = 0;
  std::int64_t upper = 0;
  /// The int32 entry on the diagonal of each row.
  Buffer diagonal;
  /// The int32 rows by their levels in the lower triangle, if the back end needs that.
  Buffer order;
};

class SparseKernels {
 public:
  virtual ~SparseKernels() = default;

  // Patterns. These may wait.

  /// Needs no memory in proportion to the columns where those far outnumber the entries.
  virtual Inspection inspect(const Pattern& pattern) = 0;
  /// The index arrays are int32 or int64, each by itself. `sources` is entries x positions.
  virtual MappedPattern compress(std::int64_t rows, std::int64_t cols, ArrayRef row_indices,
                                 ArrayRef col_indices) = 0;
  /// `sources` is 1 x entries, and the one pattern whose columns are not sorted.
  virtual MappedPattern transpose(const Pattern& pattern) = 0;
  virtual std::shared_ptr<Pattern> unite(const Pattern& left, const Pattern& right) = 0;
  virtual std::shared_ptr<Pattern> multiply(const PatternProduct& product) = 0;
  /// Of a square matrix in double, with rows, narrow indices and no negative entry. The same on
  /// every back end.
  virtual Aggregates aggregate(SparseRef magnitudes) = 0;

  // Values, of the four floating-point types.

  /// Unless `vendor`, it neither allocates nor waits, and sums in a fixed order.
  virtual void multiply_values(SparseRef product, SparseRef left, SparseRef right, bool vendor) = 0;
  /// A TermList of the whole product. Its indices are narrow, and so is the count. Waits.
  virtual OpaquePtr list_terms(const Pattern& product, const FactorPattern& left,
                               const FactorPattern& right) = 0;
  /// Neither allocates nor waits.
  virtual void sum_terms(ArrayRef values, const Opaque& terms, ArrayRef left, ArrayRef right) = 0;
  /// `left` is rows x inner and `right` inner x cols.
  virtual void sample_product(SparseRef product, ArrayRef left, ArrayRef right,
                              std::int64_t inner) = 0;
  /// With pivoting. A singular block becomes NaN.
  virtual void invert_blocks(ArrayRef inverses, ArrayRef blocks, std::int64_t size) = 0;

  /// The state serves any values and vectors of that type. It is used only while the pattern lives.
  virtual OpaquePtr prepare_spmv(const Pattern& pattern, Element element) = 0;
  /// The same where a few columns may hold many of the entries. It may wait, and copy the indices.
  virtual OpaquePtr prepare_spmv_with_popular_columns(const Pattern& pattern, Element element) {
    return prepare_spmv(pattern, element);
  }
  /// Neither allocates nor waits, so that a resident loop can hold it.
  virtual void spmv(ArrayRef y, const Opaque& state, SparseRef matrix, ArrayRef x) = 0;
  /// Without `vendor` it can be recorded.
  virtual void spmm(ArrayRef y, SparseRef matrix, ArrayRef x, std::int64_t columns,
                    bool vendor) = 0;
  /// With x stored by rows, and y by columns. It can be recorded. Long rows are summed in as many
  /// pieces as the scratch `piece_sums` has pairs of lines of `columns` items.
  virtual void spmm_by_rows(ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                            std::int64_t columns) = 0;
  virtual void gemm(ArrayRef result, ArrayRef left, ArrayRef right, const GemmShape& shape) = 0;

  /// The other triangle is ignored, and every diagonal entry is stored. The analysis is used only
  /// with the same matrix, while that lives, and with so many columns in x and b.
  virtual OpaquePtr analyse_triangle(SparseRef matrix, bool lower, std::int64_t columns) = 0;
  /// A zero pivot gives Inf or NaN. With one column it neither allocates nor waits.
  virtual void solve_triangle(ArrayRef x, const Opaque& analysis, SparseRef matrix, ArrayRef b) = 0;

  /// Of a pattern with rows, narrow indices and every diagonal entry. Waits.
  virtual std::shared_ptr<RowLevels> find_levels(const Pattern& pattern) = 0;
  /// ILU(0): U, and below it L without its unit diagonal. A zero pivot gives Inf or NaN.
  virtual void factor_incompletely(ArrayRef factors, const RowLevels& levels, SparseRef matrix) = 0;

  /// `bands` has each row's entry left of the diagonal, then each on it, then each right of it.
  /// There are at least 3 rows, and the first and the last item are zero.
  virtual OpaquePtr factor_tridiagonal(ArrayRef bands) = 0;
  /// For any number of columns. A singular matrix may give Inf or NaN. Pivoting on a GPU may be
  /// local, so there a regular one may too, or an inaccurate x.
  virtual void solve_tridiagonal(ArrayRef x, const Opaque& factors, ArrayRef b) = 0;
};

}  // namespace lazysparse::detail
