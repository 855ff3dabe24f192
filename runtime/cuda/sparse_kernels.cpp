#include "runtime/cuda/sparse_kernels.hpp"

#include <utility>

#include "compiler/routine_limits.hpp"
#include "runtime/cuda/incomplete/levels.hpp"
#include "runtime/cuda/incomplete/short_rows.hpp"
#include "runtime/cuda/pattern_routes.hpp"
#include "runtime/cuda/patterns/aggregate.hpp"
#include "runtime/cuda/patterns/inspect.hpp"
#include "runtime/cuda/values/balanced_product.hpp"
#include "runtime/cuda/values/band_columns.hpp"
#include "runtime/cuda/values/dense_blocks.hpp"
#include "runtime/cuda/values/dense_operands.hpp"
#include "runtime/cuda/values/dense_panels.hpp"
#include "runtime/cuda/values/listed_terms.hpp"
#include "runtime/cuda/values/multiply_values.hpp"
#include "runtime/cuda/values/popular_product.hpp"
#include "runtime/cuda/vendor/gemm.hpp"
#include "runtime/cuda/vendor/gtsv.hpp"
#include "runtime/cuda/vendor/spgemm.hpp"
#include "runtime/cuda/vendor/spmv.hpp"
#include "runtime/cuda/vendor/spsv.hpp"

namespace lazysparse::detail::cuda {
namespace {

class GpuSparseKernels final : public SparseKernels {
 public:
  explicit GpuSparseKernels(std::shared_ptr<Libraries> libraries)
      : libraries_(std::move(libraries)) {}

  Inspection inspect(const Pattern& pattern) override { return inspect_pattern(on_, pattern); }
  MappedPattern compress(std::int64_t rows, std::int64_t cols, ArrayRef row_indices,
                         ArrayRef col_indices) override {
    return compress_coordinates(cusparse_, {rows, cols, row_indices, col_indices});
  }
  MappedPattern transpose(const Pattern& pattern) override {
    return transpose_pattern(cusparse_, pattern);
  }
  std::shared_ptr<Pattern> unite(const Pattern& left, const Pattern& right) override {
    return unite_patterns(cusparse_, left, right);
  }
  std::shared_ptr<Pattern> multiply(const PatternProduct& product) override {
    return multiply_patterns(cusparse_, product);
  }
  Aggregates aggregate(SparseRef magnitudes) override { return aggregate_rows(on_, magnitudes); }

  void multiply_values(SparseRef product, SparseRef left, SparseRef right, bool vendor) override {
    // Free memory decides SpGEMM's algorithm, and so its rounding.
    if (vendor && !gpu_->target().deterministic && multiply_by_spgemm(product, left, right)) return;
    multiply_on_pattern(*gpu_, product, left, right);
  }
  OpaquePtr list_terms(const Pattern& product, const FactorPattern& left,
                       const FactorPattern& right) override {
    return list_product_terms(on_, product, left, right);
  }
  void sum_terms(ArrayRef values, const Opaque& terms, ArrayRef left, ArrayRef right) override {
    sum_listed_terms(*gpu_, values, static_cast<const TermList&>(terms), left, right);
  }
  void sample_product(SparseRef product, ArrayRef left, ArrayRef right,
                      std::int64_t inner) override {
    sample_dense_product(*gpu_, product, left, right, inner);
  }
  void invert_blocks(ArrayRef inverses, ArrayRef blocks, std::int64_t size) override {
    invert_each_block(on_, inverses, blocks, size);
  }

  OpaquePtr prepare_spmv(const Pattern& pattern, Element element) override {
    if (is_spmv_by_vendor(gpu_->target(), pattern.is_wide()) && pattern.entries > 0) {
      return set_up_spmv(cusparse_, pattern, element);
    }
    return balance_runs(on_, pattern, element);
  }
  OpaquePtr prepare_spmv_with_popular_columns(const Pattern& pattern, Element element) override {
    const OpaquePtr popular = recode_popular_columns(on_, pattern, element);
    return popular ? popular : prepare_spmv(pattern, element);
  }
  void spmv(ArrayRef y, const Opaque& state, SparseRef matrix, ArrayRef x) override {
    if (const auto* runs = dynamic_cast<const BalancedRuns*>(&state)) {
      return multiply_in_runs(*gpu_, y, *runs, matrix, x);
    }
    if (const auto* popular = dynamic_cast<const PopularColumns*>(&state)) {
      return multiply_with_popular_columns(on_, y, *popular, matrix.values, x);
    }
    run_spmv(cusparse_, y, state, matrix, x);
  }
  void spmm(ArrayRef y, SparseRef matrix, ArrayRef x, std::int64_t columns, bool vendor) override {
    if (matrix.pattern.entries == 0) return on_.clear(y);
    // cuSPARSE's may be captured only after a preprocessing that would bind it to one buffer.
    if (!vendor || !suits_spmm(matrix.pattern, columns) || gpu_->capture() != 0)
      return repeatable_spmm(*gpu_, y, matrix, x);
    run_spmm(cusparse_, y, matrix, x, columns);
  }
  void spmm_by_rows(ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                    std::int64_t columns) override {
    multiply_rows_of_dense(*gpu_, y, piece_sums, matrix, x, columns);
  }
  void gemm(ArrayRef result, ArrayRef left, ArrayRef right, const GemmShape& shape) override {
    run_gemm(libraries_->cublas, result, left, right, shape);
  }

  OpaquePtr analyse_triangle(SparseRef matrix, bool lower, std::int64_t columns) override {
    if (columns == 1 && !gpu_->target().vendor_only && ShortRowTriangle::suits(matrix.pattern)) {
      return std::make_shared<ShortRowTriangle>(on_, matrix.pattern, lower);
    }
    return analyse_substitution(cusparse_, matrix, lower, columns);
  }
  void solve_triangle(ArrayRef x, const Opaque& analysis, SparseRef matrix, ArrayRef b) override {
    if (const auto* own = dynamic_cast<const ShortRowTriangle*>(&analysis)) {
      return own->solve(on_, x, matrix, b);
    }
    run_substitution(cusparse_, x, analysis, b);
  }

  std::shared_ptr<RowLevels> find_levels(const Pattern& pattern) override {
    return find_row_levels(on_, pattern);
  }
  void factor_incompletely(ArrayRef factors, const RowLevels& levels, SparseRef matrix) override {
    factor_by_levels(on_, factors, levels, matrix);
  }

  OpaquePtr factor_tridiagonal(ArrayRef bands) override { return keep_bands(on_, bands); }
  void solve_tridiagonal(ArrayRef x, const Opaque& factors, ArrayRef b) override {
    const auto& bands = static_cast<const KeptBands&>(factors);
    if (solves_bands_by_columns(gpu_->target(), bands.size(), x.size / bands.size())) {
      return solve_band_columns(on_, x, bands, b);
    }
    run_gtsv(cusparse_, x, bands, b);
  }

 private:
  /// False if cuSPARSE cannot.
  bool multiply_by_spgemm(SparseRef product, SparseRef left, SparseRef right) {
    if (product.pattern.entries == 0) return true;
    const ProductWork work = measure_product(on_, left.pattern, right.pattern);
    const auto result =
        run_spgemm(cusparse_, left, right, spgemm_methods(left.pattern, right.pattern, work));
    // The manual does not promise to keep entries that cancel.
    if (!result || result->pattern->entries != product.pattern.entries) return false;
    gpu_->copy(product.values.data, result->values.data(), product.values.bytes());
    return true;
  }

  std::shared_ptr<Libraries> libraries_;
  Gpu* gpu_ = libraries_->gpu.get();
  Resources& on_ = libraries_->on;
  Cusparse& cusparse_ = libraries_->cusparse;
};

}  // namespace

std::unique_ptr<SparseKernels> make_sparse_kernels(std::shared_ptr<Libraries> libraries) {
  return std::make_unique<GpuSparseKernels>(std::move(libraries));
}

}  // namespace lazysparse::detail::cuda
