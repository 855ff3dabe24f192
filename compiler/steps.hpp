// What a program's steps do. Reads, writes, hashing and printing all come from these definitions.
#pragma once

#include <boost/hana/define_struct.hpp>
#include <cstdint>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/gemm_shape.hpp"
#include "compiler/graph.hpp"
#include "compiler/instruction.hpp"

namespace lazysparse::detail {

using SlotId = std::int32_t;
inline constexpr SlotId no_slot = -1;

struct In {
  SlotId id = no_slot;
};
struct Out {
  SlotId id = no_slot;
};
using Ins = std::vector<In>;
using Outs = std::vector<Out>;

/// A length: `count`, or the size of a slot that is not made yet, which `count` estimates. The size
/// of a pattern is its entries.
struct Extent {
  std::int64_t count = 1;
  SlotId of = no_slot;
  /// A second such slot, whose size multiplies the first.
  SlotId times = no_slot;

  [[nodiscard]] bool is_known() const { return of == no_slot; }
  friend bool operator==(const Extent&, const Extent&) = default;
};

/// The slots of one value. Only a sparse matrix has a pattern.
struct Place {
  SlotId values = no_slot;
  SlotId pattern = no_slot;
};

/// One instruction over slots. Fusion turns every one of these into part of a Fused step.
struct Compute {
  static constexpr std::string_view name = "compute";
  // `local` is read at the row's own position, `whole` anywhere.
  BOOST_HANA_DEFINE_STRUCT(Compute, (Out, result), (Code, code), (Function, function),
                           (Reduction, reduction), (Ins, local), (Ins, whole), (Extent, rows));
};

inline Compute copy_step(SlotId to, SlotId from, const Extent& rows) {
  return {{to}, Code::map, Function::cast, Reduction::sum, {{from}}, {}, rows};
}

/// For each row: sparse row products, element-wise work, stores and reductions; scalar work before
/// and after. Its operands are `reads`, then `writes`.
struct Fused {
  static constexpr std::string_view name = "fused";
  BOOST_HANA_DEFINE_STRUCT(Fused, (Outs, writes), (Ins, reads),
                           (std::vector<Instruction>, instructions), (Extent, rows));
  /// Worth a kernel of its own. No part of the signature, since the results are the same.
  bool generated = false;
};

struct Concatenate {
  static constexpr std::string_view name = "concatenate";
  BOOST_HANA_DEFINE_STRUCT(Concatenate, (Out, result), (Ins, parts));
};

/// From arrays that are known to be sorted and free of duplicates. `columns` may be too long.
struct MakePattern {
  static constexpr std::string_view name = "make_pattern";
  BOOST_HANA_DEFINE_STRUCT(MakePattern, (Out, pattern), (In, offsets), (In, columns));
};

/// Sorts coordinates and merges equal ones; a row equal to the row count drops its entry. Row k of
/// `sources` lists the positions that make entry k.
struct Compress {
  static constexpr std::string_view name = "sort";
  BOOST_HANA_DEFINE_STRUCT(Compress, (Out, pattern), (Out, sources), (In, rows), (In, columns));
};

/// Entry k of the transpose is the entry that the column of entry k of `sources` names.
struct TransposePattern {
  static constexpr std::string_view name = "transpose";
  BOOST_HANA_DEFINE_STRUCT(TransposePattern, (Out, pattern), (Out, sources), (In, of));
};

struct UnitePatterns {
  static constexpr std::string_view name = "add_patterns";
  BOOST_HANA_DEFINE_STRUCT(UnitePatterns, (Out, pattern), (In, left), (In, right));
};

struct MultiplyPatterns {
  static constexpr std::string_view name = "multiply_patterns";
  BOOST_HANA_DEFINE_STRUCT(MultiplyPatterns, (Out, pattern), (In, left), (In, right));
};

/// Gives a pattern its summary, and the identity of an equal one that the context already knows.
struct InternPattern {
  static constexpr std::string_view name = "identify_pattern";
  BOOST_HANA_DEFINE_STRUCT(InternPattern, (Out, pattern), (In, of));
};

/// The product's values on `pattern`, which unless `vendor` may be any pattern of that shape.
struct MultiplyValues {
  static constexpr std::string_view name = "multiply_values";
  BOOST_HANA_DEFINE_STRUCT(MultiplyValues, (Out, values), (In, pattern), (In, left_pattern),
                           (In, left), (In, right_pattern), (In, right), (bool, vendor));
};

/// For a product's own `pattern`. Where a factor is a transpose, its `sources` make the terms name
/// the values that it was made from.
struct ListTerms {
  static constexpr std::string_view name = "list_terms";
  BOOST_HANA_DEFINE_STRUCT(ListTerms, (Out, terms), (In, pattern), (In, left_pattern),
                           (In, left_sources), (In, right_pattern), (In, right_sources));
};

struct SumTerms {
  static constexpr std::string_view name = "sum_terms";
  BOOST_HANA_DEFINE_STRUCT(SumTerms, (Out, values), (In, terms), (In, left), (In, right));
};

/// The product of two dense matrices, on `pattern`.
struct SampleProduct {
  static constexpr std::string_view name = "sample_product";
  BOOST_HANA_DEFINE_STRUCT(SampleProduct, (Out, values), (In, pattern), (In, left), (In, right),
                           (std::int64_t, inner));
};

/// Inverts square blocks that are stored one after the other.
struct InvertBlocks {
  static constexpr std::string_view name = "invert_blocks";
  BOOST_HANA_DEFINE_STRUCT(InvertBlocks, (Out, inverses), (In, blocks), (std::int64_t, size));
};

struct LayOutSlices {
  static constexpr std::string_view name = "lay_out_slices";
  BOOST_HANA_DEFINE_STRUCT(LayOutSlices, (Out, layout), (In, pattern));
};

struct PackValues {
  static constexpr std::string_view name = "pack_values";
  BOOST_HANA_DEFINE_STRUCT(PackValues, (Out, packed), (In, layout), (In, pattern), (In, values));
};

/// How a pattern's entries are shared among threads, or the vendor's descriptor and buffer for it.
/// With `popular`, a copy of the indices instead, if a few columns hold many entries.
/// The slot of `state` has the element type.
struct PrepareSpmv {
  static constexpr std::string_view name = "prepare_spmv";
  BOOST_HANA_DEFINE_STRUCT(PrepareSpmv, (Out, state), (In, pattern), (bool, popular));
};

struct Spmv {
  static constexpr std::string_view name = "spmv";
  BOOST_HANA_DEFINE_STRUCT(Spmv, (Out, y), (In, state), (In, pattern), (In, values), (In, x),
                           (bool, popular));
};

struct Spmm {
  static constexpr std::string_view name = "spmm";
  BOOST_HANA_DEFINE_STRUCT(Spmm, (Out, y), (In, pattern), (In, values), (In, x),
                           (std::int64_t, columns), (bool, vendor));
};

/// The same with `x` stored by rows. `y` is by columns. `piece_sums` is scratch for long rows.
struct SpmmByRows {
  static constexpr std::string_view name = "spmm_by_rows";
  BOOST_HANA_DEFINE_STRUCT(SpmmByRows, (Out, y), (Out, piece_sums), (In, pattern), (In, values),
                           (In, x), (std::int64_t, columns));
};

struct Gemm {
  static constexpr std::string_view name = "gemm";
  BOOST_HANA_DEFINE_STRUCT(Gemm, (Out, result), (In, left), (In, right), (GemmShape, shape));
};

/// For so many right-hand sides at a time.
struct AnalyseTriangle {
  static constexpr std::string_view name = "analyse_triangle";
  BOOST_HANA_DEFINE_STRUCT(AnalyseTriangle, (Out, analysis), (In, pattern), (In, values),
                           (bool, lower), (std::int64_t, columns));
};

struct SolveTriangle {
  static constexpr std::string_view name = "solve_triangle";
  BOOST_HANA_DEFINE_STRUCT(SolveTriangle, (Out, x), (In, analysis), (In, pattern), (In, values),
                           (In, b), (std::int64_t, columns));
};

/// Code of the user's. `state` is an empty view, which stands for whatever else that reads, and
/// whose node keeps it alive. `number` tells it from earlier kernels at the same address.
struct CallKernel {
  static constexpr std::string_view name = "call_kernel";
  BOOST_HANA_DEFINE_STRUCT(CallKernel, (Out, y), (In, x), (In, state), (std::int64_t, address),
                           (std::int64_t, number), (bool, capturable));
};

/// A system for the runtime's controller. The one output of `system` is the solve node, with its
/// operator as written; `places` says where the inputs of that graph are.
struct SolveSystem {
  Graph system;
  std::vector<Place> places;
};

struct Solve {
  static constexpr std::string_view name = "solve";
  BOOST_HANA_DEFINE_STRUCT(Solve, (Out, x), (Ins, operands),
                           (std::shared_ptr<const SolveSystem>, problem));
};

struct LoopForm {
  int body = 0;
  /// The body overwrites its state and needs nothing from the host, so a GPU can run the whole
  /// loop. Otherwise each iteration makes new values, and the host passes `next` on.
  bool resident = false;
  bool can_fail = false;
  bool is_repeat = false;
  std::int64_t most_iterations = 0;
  std::vector<SlotId> variables;
  std::vector<SlotId> next;
  SlotId next_status = no_slot;
};

/// A resident loop takes over `start`, which nothing else reads.
struct Loop {
  static constexpr std::string_view name = "loop";
  BOOST_HANA_DEFINE_STRUCT(Loop, (Outs, results), (Ins, start), (In, status), (Ins, captured),
                           (LoopForm, form));
};

using Action =
    std::variant<Compute, Fused, Concatenate, MakePattern, Compress, TransposePattern,
                 UnitePatterns, MultiplyPatterns, InternPattern, MultiplyValues, ListTerms,
                 SumTerms, SampleProduct, InvertBlocks, LayOutSlices, PackValues, PrepareSpmv, Spmv,
                 Spmm, SpmmByRows, Gemm, AnalyseTriangle, SolveTriangle, CallKernel, Solve, Loop>;

/// It neither allocates nor waits, so a CUDA graph takes it. If a WHILE node does not, the host
/// launches each trip.
inline bool can_be_recorded(const Action& action) {
  if (const auto* product = std::get_if<MultiplyValues>(&action)) return !product->vendor;
  if (const auto* product = std::get_if<Spmm>(&action)) return !product->vendor;
  if (const auto* solve = std::get_if<SolveTriangle>(&action)) return solve->columns == 1;
  if (const auto* call = std::get_if<CallKernel>(&action)) return call->capturable;
  return std::holds_alternative<Compute>(action) || std::holds_alternative<Fused>(action) ||
         std::holds_alternative<Spmv>(action) || std::holds_alternative<Gemm>(action) ||
         std::holds_alternative<Concatenate>(action) || std::holds_alternative<SumTerms>(action) ||
         std::holds_alternative<SpmmByRows>(action);
}

/// Loops and solves can fail, and take long enough to run afresh each time.
inline bool can_be_cached(const Action& action) {
  return !std::holds_alternative<Loop>(action) && !std::holds_alternative<Solve>(action);
}

}  // namespace lazysparse::detail
