// The steps that are not fused. Each family of routines has a file of its own in this folder.
#pragma once

#include <utility>

#include "runtime/backend/sparse_kernels.hpp"
#include "runtime/cpu/team.hpp"

namespace lazysparse::detail::cpu {

class HostSparseKernels final : public SparseKernels {
 public:
  HostSparseKernels(Team team, std::shared_ptr<Pool> pool) : team_(team), pool_(std::move(pool)) {}

  Inspection inspect(const Pattern& pattern) override;
  MappedPattern compress(std::int64_t rows, std::int64_t cols, ArrayRef row_indices,
                         ArrayRef col_indices) override;
  MappedPattern transpose(const Pattern& pattern) override;
  std::shared_ptr<Pattern> unite(const Pattern& left, const Pattern& right) override;
  std::shared_ptr<Pattern> multiply(const PatternProduct& product) override;
  Aggregates aggregate(SparseRef magnitudes) override;

  void multiply_values(SparseRef product, SparseRef left, SparseRef right, bool vendor) override;
  OpaquePtr list_terms(const Pattern& product, const FactorPattern& left,
                       const FactorPattern& right) override;
  void sum_terms(ArrayRef values, const Opaque& terms, ArrayRef left, ArrayRef right) override;
  void sample_product(SparseRef product, ArrayRef left, ArrayRef right,
                      std::int64_t inner) override;
  void invert_blocks(ArrayRef inverses, ArrayRef blocks, std::int64_t size) override;

  OpaquePtr prepare_spmv(const Pattern& pattern, Element element) override;
  void spmv(ArrayRef y, const Opaque& state, SparseRef matrix, ArrayRef x) override;
  void spmm(ArrayRef y, SparseRef matrix, ArrayRef x, std::int64_t columns, bool vendor) override;
  void spmm_by_rows(ArrayRef y, ArrayRef piece_sums, SparseRef matrix, ArrayRef x,
                    std::int64_t columns) override;
  void gemm(ArrayRef result, ArrayRef left, ArrayRef right, const GemmShape& shape) override;

  OpaquePtr analyse_triangle(SparseRef matrix, bool lower, std::int64_t columns) override;
  void solve_triangle(ArrayRef x, const Opaque& analysis, SparseRef matrix, ArrayRef b) override;

  std::shared_ptr<RowLevels> find_levels(const Pattern& pattern) override;
  void factor_incompletely(ArrayRef factors, const RowLevels& levels, SparseRef matrix) override;

  OpaquePtr factor_tridiagonal(ArrayRef bands) override;
  void solve_tridiagonal(ArrayRef x, const Opaque& factors, ArrayRef b) override;

 private:
  Team team_;
  std::shared_ptr<Pool> pool_;
};

}  // namespace lazysparse::detail::cpu
