#include "runtime/language/trace.hpp"

#include <atomic>
#include <lazysparse/errors.hpp>

namespace lazysparse::detail {
namespace {
thread_local Trace* innermost = nullptr;
std::atomic<std::int64_t> loop_numbers = 0;
}  // namespace

Trace::Trace() : outer_(innermost), depth_(depth()) { innermost = this; }

Trace::~Trace() { innermost = outer_; }

int Trace::depth() { return innermost == nullptr ? 0 : innermost->depth_ + 1; }

Term Trace::add_placeholder(const Operation& operation, const Term& example) {
  Term placeholder = make_placeholder(operation, engine_of(example), depth_);
  if (example.rank() == Rank::sparse) placeholder.node()->expected = known_summary(example);
  placeholder.node()->indices = example.node()->indices;
  examples_.emplace_back(placeholder, example);
  return placeholder;
}

Term Trace::example_of(const Node& placeholder) {
  for (Trace* trace = innermost; trace != nullptr; trace = trace->outer_) {
    for (const auto& [known, example] : trace->examples_) {
      if (known.node().get() != &placeholder) continue;
      trace->depends_on_patterns_ = true;
      return example;
    }
  }
  throw_traced_value_escaped();
}

void Trace::note_count() {
  for (Trace* trace = innermost; trace != nullptr; trace = trace->outer_)
    trace->has_counted_ = true;
}

std::int64_t new_loop_number() { return loop_numbers.fetch_add(1, std::memory_order_relaxed); }

void close_loop(Node& loop, int depth) {
  for (std::size_t k = 0; k < LoopInputs(loop.inputs.size()).size; ++k) {
    loop.inputs[LoopInputs::variable(k)]->is_placeholder = false;
  }
  if (loop.trace_depth >= depth) loop.trace_depth = Node::closed;
}

void throw_traced_value_escaped() {
  throw InputError(
      "A traced value cannot be read or run: inside compile and iterate, arguments only stand for "
      "values to come. Return it from the function, or branch with where(...).");
}

}  // namespace lazysparse::detail
