// From each kind of step to the back end's routine for it.
#include <array>
#include <bit>
#include <lazysparse/operator.hpp>
#include <stdexcept>

#include "runtime/execution/run.hpp"
#include "runtime/language/instantiate.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/solvers/solve_step.hpp"

namespace lazysparse::detail {
namespace {

class StepRunner {
 public:
  StepRunner(Run& run, RowKernel* kernel, const RowLaunch& launch)
      : run_(run),
        frame_(run.frame),
        backend_(run.engine.backend),
        sparse_(*backend_.sparse),
        kernel_(kernel),
        launch_(launch) {}

  void operator()(const Compute& /*step*/) {
    throw std::logic_error("lazysparse: faulty plan: a step was not fused");
  }

  void operator()(const Fused& step) {
    // Kept from launch to launch, since clearing it would cost more than a small launch.
    thread_local std::array<RowOperand, most_operands> operands;
    for (const Out out : step.writes) frame_.output(out);
    std::size_t count = 0;
    for (const In in : step.reads) operands[count++] = frame_.operand(in.id);
    for (const Out out : step.writes) operands[count++] = frame_.operand(out.id);
    launch_.operands = {operands.data(), count};
    launch_.rows = frame_.size(step.rows);
    backend_.rows->launch(*kernel_, launch_);
  }

  void operator()(const Concatenate& step) {
    auto* end =
        static_cast<std::byte*>(frame_.output(step.result, frame_.total_size(step.parts)).data);
    for (const In part : step.parts) {
      const ArrayRef items = frame_.array(part);
      backend_.queue->copy(end, items.data, items.bytes());
      end += items.bytes();
    }
  }

  void operator()(const MakePattern& step) {
    const ArrayRef offsets = frame_.array(step.offsets);
    const ArrayRef columns = frame_.array(step.columns);
    const Summary& shape = slot(step.pattern).summary;
    auto pattern = std::make_shared<Pattern>(*backend_.pool, shape.rows, shape.cols,
                                             slot(step.pattern).extent.count);
    backend_.queue->copy(pattern->offsets.data(), offsets.data, offsets.bytes());
    backend_.queue->copy(pattern->columns.data(), columns.data,
                         pattern->entries * size_of(columns.element));
    bind(step.pattern, std::move(pattern));
  }

  void operator()(const Compress& step) {
    const Summary& shape = slot(step.pattern).summary;
    bind(step, sparse_.compress(shape.rows, shape.cols, frame_.array(step.rows),
                                frame_.array(step.columns)));
  }
  void operator()(const TransposePattern& step) { bind(step, sparse_.transpose(pattern(step.of))); }
  void operator()(const UnitePatterns& step) {
    bind(step.pattern, sparse_.unite(pattern(step.left), pattern(step.right)));
  }
  void operator()(const MultiplyPatterns& step) {
    const std::int64_t value_bytes = run_.plan.value_bytes[step.pattern.id];
    bind(step.pattern, sparse_.multiply({pattern(step.left), pattern(step.right), value_bytes}));
  }
  void operator()(const InternPattern& step) {
    frame_.bind(step.pattern.id,
                run_.engine.interned.intern(frame_.value({no_slot, step.of.id}).pattern,
                                            InternTable::Origin::computed));
  }

  void operator()(const MultiplyValues& step) {
    sparse_.multiply_values({pattern(step.pattern), frame_.output(step.values)},
                            matrix(step.left_pattern, step.left),
                            matrix(step.right_pattern, step.right), step.vendor);
  }
  void operator()(const ListTerms& step) {
    const auto factor = [&](In structure, In sources) {
      return FactorPattern{pattern(structure), sources.id == no_slot ? nullptr : &pattern(sources)};
    };
    frame_.bind(step.terms.id, sparse_.list_terms(pattern(step.pattern),
                                                  factor(step.left_pattern, step.left_sources),
                                                  factor(step.right_pattern, step.right_sources)));
  }
  void operator()(const SumTerms& step) {
    sparse_.sum_terms(frame_.output(step.values), frame_.opaque(step.terms),
                      frame_.array(step.left), frame_.array(step.right));
  }
  void operator()(const SampleProduct& step) {
    sparse_.sample_product({pattern(step.pattern), frame_.output(step.values)},
                           frame_.array(step.left), frame_.array(step.right), step.inner);
  }
  void operator()(const InvertBlocks& step) {
    sparse_.invert_blocks(frame_.output(step.inverses), frame_.array(step.blocks), step.size);
  }

  void operator()(const LayOutSlices& step) {
    frame_.bind(step.layout.id, backend_.rows->lay_out_slices(pattern(step.pattern)));
  }
  void operator()(const PackValues& step) {
    frame_.bind(step.packed.id,
                backend_.rows->pack_values(frame_.opaque(step.layout), pattern(step.pattern),
                                           frame_.array(step.values)));
  }

  void operator()(const PrepareSpmv& step) {
    const Pattern& of = pattern(step.pattern);
    const Element element = slot(step.state).element;
    frame_.bind(step.state.id, step.popular ? sparse_.prepare_spmv_with_popular_columns(of, element)
                                            : sparse_.prepare_spmv(of, element));
  }
  void operator()(const Spmv& step) {
    sparse_.spmv(frame_.output(step.y), frame_.opaque(step.state),
                 matrix(step.pattern, step.values), frame_.array(step.x));
  }
  void operator()(const Spmm& step) {
    sparse_.spmm(frame_.output(step.y), matrix(step.pattern, step.values), frame_.array(step.x),
                 step.columns, step.vendor);
  }
  void operator()(const SpmmByRows& step) {
    sparse_.spmm_by_rows(frame_.output(step.y), frame_.output(step.piece_sums),
                         matrix(step.pattern, step.values), frame_.array(step.x), step.columns);
  }
  void operator()(const Gemm& step) {
    sparse_.gemm(frame_.output(step.result), frame_.array(step.left), frame_.array(step.right),
                 step.shape);
  }

  void operator()(const AnalyseTriangle& step) {
    frame_.bind(step.analysis.id, sparse_.analyse_triangle(matrix(step.pattern, step.values),
                                                           step.lower, step.columns));
  }
  void operator()(const SolveTriangle& step) {
    sparse_.solve_triangle(frame_.output(step.x), frame_.opaque(step.analysis),
                           matrix(step.pattern, step.values), frame_.array(step.b));
  }

  void operator()(const CallKernel& step) {
    const auto& kernel = *std::bit_cast<const KernelFunction<void>*>(step.address);
    const ArrayRef y = frame_.output(step.y);
    if (y.size == 0) return;
    backend_.queue->lend_stream(
        [&](Stream stream) { kernel(frame_.array(step.x).data, y.data, stream); });
  }

  void operator()(const Solve& step) {
    const auto& [system, places] = *step.problem;
    Terms leaves;
    for (std::size_t k = 0; k < places.size(); ++k) {
      leaves.push_back(make_value(run_.engine.shared_from_this(), system.inputs[k].shape,
                                  frame_.value(places[k])));
    }
    const Term solve = instantiate(system, leaves).front();
    frame_.bind(step.x.id,
                value_of(run_solve(run_.engine, *solve.node(), operands_of(solve))).values);
  }

  void operator()(const Loop& step) { run_loop(run_, step); }

 private:
  [[nodiscard]] const Slot& slot(Out out) const { return run_.plan.program.slots[out.id]; }
  [[nodiscard]] const Pattern& pattern(In in) const { return frame_.pattern(in); }
  [[nodiscard]] SparseRef matrix(In structure, In values) const {
    return {pattern(structure), frame_.array(values)};
  }
  void bind(Out out, std::shared_ptr<Pattern> made) {
    made->summary = slot(out).summary;
    frame_.bind(out.id, std::move(made));
  }
  void bind(const auto& step, const MappedPattern& result) {
    bind(step.pattern, result.pattern);
    frame_.bind(step.sources.id, result.sources);
  }

  Run& run_;
  Frame& frame_;
  Backend& backend_;
  SparseKernels& sparse_;
  RowKernel* kernel_;
  RowLaunch launch_;
};

}  // namespace

void run_step(Run& run, int region, std::size_t step, RowLaunch launch) {
  std::visit(StepRunner(run, run.plan.kernels[region][step].get(), launch),
             run.plan.program.regions[region].steps[step].action);
}

}  // namespace lazysparse::detail
