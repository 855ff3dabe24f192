#include "compiler/print/routines.hpp"

#include <algorithm>

#include "compiler/product_route.hpp"
#include "compiler/reflection.hpp"
#include "compiler/routine_limits.hpp"

namespace lazysparse::detail {
namespace {

constexpr Quantity about(std::int64_t count) { return {count, true}; }

constexpr std::string_view for_nnz = "the entry count";
constexpr std::string_view for_products_and_nnz =
    "the number of products, and then the entry count";
constexpr std::string_view by_mode = "the context is vendor-only";

constexpr Choice kernel_choice(std::string_view choice, std::string_view alternative,
                               std::string_view reason) {
  return {"kernel", choice, alternative, reason};
}

class OnGpu {
 public:
  explicit OnGpu(const Program& program) : program_(program), target_(program.target) {}

  Routine operator()(const Compute& /*step*/) const { return {Compute::name}; }
  Routine operator()(const Fused& step) const {
    return {step.generated ? "fused kernel, generated" : "fused kernel, prebuilt"};
  }
  Routine operator()(const Concatenate& step) const {
    return {"cudaMemcpyAsync for each part", {}, {std::ssize(step.parts)}};
  }
  Routine operator()(const MakePattern& /*step*/) const { return {"cudaMemcpyAsync", {}, {2}}; }

  Routine operator()(const Compress& step) const {
    const Summary& shape = summary(step.pattern.id);
    if (!target_.vendor_only || std::max(shape.rows, shape.cols) > narrow_index_limit) {
      return sort(items(step.rows.id));
    }
    return {"cusparseXcoosort",
            {"cusparseXcoosort_bufferSizeExt", "cusparseXcoosortByColumn", "cusparseXcoosortByRow",
             "count distinct entries", "merge equal ones"},
            about(20),
            for_nnz,
            saturating_product(items(step.rows.id), 28),
            kernel_choice("cusparseXcoosort", "one radix sort", by_mode)};
  }

  Routine operator()(const TransposePattern& step) const {
    if (is_wide(step.of.id)) return sort(items(step.of.id));
    if (!target_.vendor_only && counting_is_quick(summary(step.of.id))) {
      return {"counting kernels",
              {"count the columns", "prefix sum", "group the entries", "order each group"},
              about(6),
              {},
              saturating_product(items(step.of.id), 4),
              kernel_choice("our counting kernels", "a radix sort", "the columns are short")};
    }
    return {"radix sort by column",
            {"sort the entries", "find the start of each column", "look up the rows"},
            about(10),
            {},
            saturating_product(items(step.of.id), 8),
            kernel_choice("a radix sort", "our counting kernels",
                          target_.vendor_only ? by_mode : "some rows or columns may be long")};
  }

  Routine operator()(const UnitePatterns& step) const {
    const std::int64_t entries = items(step.pattern.id);
    if (is_wide(step.left.id) || summary(step.left.id).cols <= 1) return sort(entries);
    return {"cusparseScsrgeam2",
            {"cusparseScsrgeam2_bufferSizeExt", "cusparseXcsrgeam2Nnz", "cusparseScsrgeam2"},
            about(6),
            for_nnz,
            saturating_product(entries, 8)};
  }

  Routine operator()(const MultiplyPatterns& step) const {
    const Summary& left = summary(step.left.id);
    const Summary& right = summary(step.right.id);
    const bool wide = is_wide(step.left.id) || is_wide(step.right.id);
    const auto takes_vendor = [&](const ProductWork& work) {
      return product_route(left.rows, right.cols, work, wide, target_.vendor_only) ==
             ProductRoute::vendor;
    };
    const ProductWork most = work_from_summaries(left, right);
    if (!takes_vendor(most)) {
      return own_product(left, right,
                         wide ? "it takes no 64-bit indices"
                         : merging_is_quick(most)
                             ? "on short rows they are quicker, and need little memory"
                             : "with few columns they are quicker, and need little memory");
    }
    Routine routine = spgemm(left, right);
    if (target_.vendor_only) return routine;
    const bool is_sure = left.exact && takes_vendor({most.products, 0, most.longest_left_row});
    if (!is_sure) routine.name = "cusparseSpGEMM, or our kernels if the rows are short";
    routine.choice = kernel_choice("cusparseSpGEMM", "our pattern kernels",
                                   is_sure ? "some rows are long" : "some rows may be long");
    return routine;
  }

  Routine operator()(const InternPattern& /*step*/) const {
    return {"hash and compare",
            {},
            about(4),
            "the lengths of the rows and the hash, and for a comparison if that is known"};
  }

  Routine operator()(const MultiplyValues& step) const {
    if (step.vendor && !target_.deterministic) {
      return spgemm(summary(step.left_pattern.id), summary(step.right_pattern.id));
    }
    return {
        .name = "product kernel",
        .launches = about(1),
        .choice = kernel_choice("our product kernel", "cusparseSpGEMM",
                                step.vendor ? "its sums repeat bit for bit"
                                            : "it reuses the pattern, with no buffer and no wait")};
  }

  Routine operator()(const ListTerms& /*step*/) const {
    return {"term listing kernels",
            {"count each entry's terms", "prefix sum", "write the terms"},
            about(5),
            "the number of terms"};
  }
  Routine operator()(const SumTerms& /*step*/) const { return {"term summing kernel"}; }
  Routine operator()(const SpmmByRows& step) const {
    if (program_.slots[step.piece_sums.id].extent.count > 0) {
      return {.name = "panel kernels",
              .launches = about(2),
              .choice = kernel_choice("our kernels on a dense operand copied into rows",
                                      "cusparseSpMM", "they share out long rows more evenly")};
    }
    return {.name = "panel kernel",
            .choice = kernel_choice("our kernel on a dense operand copied into rows",
                                    "our row kernel", "each of its rows is read often")};
  }
  Routine operator()(const SampleProduct& /*step*/) const { return {"sampled product kernel"}; }
  Routine operator()(const InvertBlocks& /*step*/) const { return {"block inverse kernel"}; }
  Routine operator()(const LayOutSlices& /*step*/) const {
    return {"slice layout kernels", {}, about(3), "the padded size"};
  }
  Routine operator()(const PackValues& /*step*/) const { return {"packing kernel"}; }
  Routine operator()(const PrepareSpmv& step) const {
    if (step.popular) {
      return {"column counting kernels",
              {"count and sort the columns", "recode the indices, or else divide the entries"},
              about(16),
              "the share of the popular columns, and the number of empty rows",
              saturating_product(summary(step.pattern.id).cols, 28),
              {},
              2};
    }
    if (!is_spmv_by_vendor(target_, is_wide(step.pattern.id))) return {"dividing kernel"};
    return {"conversion to COO", {"list the row of each entry", "cusparseSpMV_bufferSize"}};
  }
  Routine operator()(const Spmv& step) const {
    if (step.popular) {
      return {"popular-column kernel, or the balanced one if those hold few entries", {}, about(2)};
    }
    if (is_spmv_by_vendor(target_, is_wide(step.pattern.id)))
      return {"cusparseSpMV on COO", {}, about(2)};
    if (!may_cut_rows(summary(step.pattern.id))) return {"balanced kernel"};
    return {"balanced kernel", {"sum the rows", "add the parts of long rows"}, about(2)};
  }

  Routine operator()(const Spmm& step) const {
    if (!step.vendor) {
      return {.name = "row kernel",
              .choice = kernel_choice("our row kernel", "cusparseSpMM",
                                      target_.deterministic ? "its sums repeat bit for bit"
                                                            : "on short rows it is quicker")};
    }
    const bool by_rows =
        step.columns >= fewest_columns_by_rows && step.columns <= most_columns_by_rows;
    std::vector<std::string_view> calls{"cusparseSpMM_bufferSize", "cusparseSpMM"};
    if (by_rows)
      calls = {"transpose, if there is room", "cusparseSpMM_bufferSize", "cusparseSpMM",
               "transpose back"};
    const Summary& matrix = summary(step.pattern.id);
    const std::int64_t row_bytes =
        most_turned_columns(step.columns) * size_of(program_.slots[step.y.id].element);
    return {"cusparseSpMM",
            calls,
            about(by_rows ? 4 : 2),
            {},
            by_rows ? saturating_product(matrix.rows + matrix.cols, row_bytes) : 0,
            kernel_choice("cusparseSpMM", "our row kernel",
                          target_.vendor_only ? by_mode : "it balances rows that may be long")};
  }

  Routine operator()(const Gemm& step) const {
    return {step.shape.cols == 1 ? "cuBLAS gemv" : "cublasGemmEx", {}, about(1)};
  }

  Routine operator()(const AnalyseTriangle& step) const {
    if (step.columns != 1) {
      return {
          "cusparseSpSM_analysis", {"cusparseSpSM_bufferSize", "cusparseSpSM_analysis"}, about(10)};
    }
    if (has_short_rows(step.pattern.id))
      return {"level-sorting kernels", {}, about(10), "the levels"};
    return {may_have_short_rows(step.pattern.id)
                ? "cusparseSpSV_analysis, or a sort by level if the rows are known to be short"
                : "cusparseSpSV_analysis",
            {"cusparseSpSV_bufferSize", "cusparseSpSV_analysis"},
            about(10)};
  }

  Routine operator()(const SolveTriangle& step) const {
    if (step.columns != 1) return {"cusparseSpSM_solve", {}, about(2)};
    if (has_short_rows(step.pattern.id)) {
      return {
          .name = "substitution kernel",
          .launches = about(2),
          .choice = kernel_choice("our substitution kernel", "cusparseSpSV", "the rows are short")};
    }
    return {
        .name =
            may_have_short_rows(step.pattern.id)
                ? "cusparseSpSV_solve, or a substitution kernel if the rows are known to be short"
                : "cusparseSpSV_solve",
        .launches = about(2),
        .choice = kernel_choice("cusparseSpSV", "our substitution kernel",
                                target_.vendor_only ? by_mode : "some rows may be long")};
  }

  Routine operator()(const CallKernel& /*step*/) const { return {"your kernel", {}, about(1)}; }
  Routine operator()(const Solve& /*step*/) const {
    return {"solve", {}, about(0), "the checked residual"};
  }
  Routine operator()(const Loop& step) const {
    if (!step.form.resident)
      return {
          "loop, driven by the host", {}, {}, step.form.is_repeat ? "" : "each iteration's status"};
    return {"loop, on the device", {}, {}, step.form.can_fail ? "the final status" : ""};
  }

 private:
  [[nodiscard]] Routine own_product(const Summary& left, const Summary& right,
                                    std::string_view reason) const {
    const bool measures = target_.vendor_only || !is_known_to_have_tiny_rows(left, right);
    Routine routine{"pattern kernels",
                    {"count entries (nnz)", "prefix sum", "write the columns"},
                    about(measures ? 6 : 4),
                    measures ? for_products_and_nnz : for_nnz,
                    saturating_product(left.rows, 8),
                    kernel_choice("our pattern kernels", "cusparseSpGEMM", reason),
                    measures ? 2 : 1};
    if (measures) routine.calls.insert(routine.calls.begin(), "measure the rows");
    return routine;
  }

  [[nodiscard]] const Summary& summary(SlotId id) const { return program_.slots[id].summary; }
  [[nodiscard]] std::int64_t items(SlotId id) const { return program_.slots[id].extent.count; }
  [[nodiscard]] bool is_wide(SlotId pattern) const { return program_.slots[pattern].looks_wide(); }

  /// For substitution. The back end goes by exact lengths, which only an input is sure to have.
  [[nodiscard]] bool has_short_rows(SlotId pattern) const {
    return !target_.vendor_only && !is_wide(pattern) &&
           program_.slots[pattern].home == Home::input &&
           summary(pattern).longest_row <= longest_substituted_row;
  }
  [[nodiscard]] bool may_have_short_rows(SlotId pattern) const {
    return !target_.vendor_only && program_.slots[pattern].home != Home::input;
  }

  static Routine sort(std::int64_t entries) {
    return {"radix sort",
            {"cub::DeviceRadixSort", "count distinct entries (nnz)", "merge equal ones"},
            about(12),
            for_nnz,
            saturating_product(entries, 24)};
  }

  static Routine spgemm(const Summary& left, const Summary& right) {
    constexpr double bytes_for_each_product = 32;
    const double bytes = std::min(bytes_for_each_product * product_work(left, right), 1e18);
    return {"cusparseSpGEMM",
            {"measure the rows", "cusparseSpGEMM_workEstimation (size, then work)",
             "cusparseSpGEMM_compute (size, then work)", "cusparseSpMatGetSize (nnz)",
             "cusparseSpGEMM_copy", "the same with ALG2 and ALG3 if memory is short"},
            about(20),
            for_products_and_nnz,
            static_cast<std::int64_t>(bytes),
            kernel_choice("cusparseSpGEMM", "our own kernels", by_mode),
            2};
  }

  const Program& program_;
  const Target& target_;
};

struct Purposes {
  using Words = std::string_view;
  Words operator()(const Compute& /*step*/) const { return {}; }
  Words operator()(const Fused& /*step*/) const {
    return "does all its lines in one pass over the rows";
  }
  Words operator()(const Concatenate& /*step*/) const { return "puts arrays end to end"; }
  Words operator()(const MakePattern& /*step*/) const {
    return "takes indices that are already in order";
  }
  Words operator()(const Compress& /*step*/) const {
    return "orders entries by row and column, and merges equal places";
  }
  Words operator()(const TransposePattern& /*step*/) const {
    return "orders the entries by column, and notes where each came from";
  }
  Words operator()(const UnitePatterns& /*step*/) const {
    return "finds where the sum has entries";
  }
  Words operator()(const MultiplyPatterns& /*step*/) const {
    return "finds where the product has entries";
  }
  Words operator()(const InternPattern& /*step*/) const {
    return "recognises a pattern seen before, whose cached work then applies";
  }
  Words operator()(const MultiplyValues& /*step*/) const {
    return "fills the product's pattern with values";
  }
  Words operator()(const ListTerms& /*step*/) const {
    return "notes which pairs of values make each entry of the product";
  }
  Words operator()(const SumTerms& /*step*/) const {
    return "fills the product's pattern with values, from the noted pairs";
  }
  Words operator()(const SpmmByRows& /*step*/) const {
    return "multiplies a sparse matrix by a dense one that is stored by rows";
  }
  Words operator()(const SampleProduct& /*step*/) const {
    return "computes a dense product only where the mask has entries";
  }
  Words operator()(const InvertBlocks& /*step*/) const {
    return "inverts each block of the diagonal";
  }
  Words operator()(const LayOutSlices& /*step*/) const {
    return "groups rows into slices that are read side by side";
  }
  Words operator()(const PackValues& /*step*/) const {
    return "copies the values into the order of the slices";
  }
  Words operator()(const PrepareSpmv& /*step*/) const {
    return "prepares a pattern for products with vectors";
  }
  Words operator()(const Spmv& /*step*/) const { return "multiplies a sparse matrix by a vector"; }
  Words operator()(const Spmm& /*step*/) const {
    return "multiplies a sparse matrix by a dense one";
  }
  Words operator()(const Gemm& /*step*/) const { return "multiplies dense operands"; }
  Words operator()(const AnalyseTriangle& /*step*/) const {
    return "finds which rows of a triangle can be solved together";
  }
  Words operator()(const SolveTriangle& /*step*/) const {
    return "solves a triangular system by substitution";
  }
  Words operator()(const CallKernel& /*step*/) const { return "applies a kernel_operator"; }
  Words operator()(const Solve& /*step*/) const {
    return "tries methods until an answer passes the check";
  }
  Words operator()(const Loop& /*step*/) const {
    return "repeats its steps while the status is 0; a prime marks the next value of the state";
  }
};

}  // namespace

Routine routine_of(const Action& action, const Program& program) {
  if (program.target.is_gpu()) return std::visit(OnGpu(program), action);
  return {.name = std::holds_alternative<Fused>(action) ? "fused kernel" : name_of(action),
          .launches = {can_be_cached(action) ? 1 : 0, std::holds_alternative<Solve>(action)}};
}

std::string_view purpose_of(const Action& action) { return std::visit(Purposes{}, action); }

}  // namespace lazysparse::detail
