#include <fmt/format.h>

#include <cmath>
#include <lazysparse/errors.hpp>
#include <unordered_set>

#include "runtime/language/checks.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/trace.hpp"

namespace lazysparse::detail {
namespace {

using untyped::elementwise;

Term status_term(LoopStatus status) {
  return constant(Element::i64, static_cast<std::int64_t>(status));
}

bool may_be_nan(const Term& scalar) {
  if (!is_field_element(scalar.element())) return false;
  const std::optional<HostScalar> known = host_value(scalar);
  if (!known) return true;
  const std::complex<double> number = number_in(*known, scalar.element());
  return std::isnan(number.real()) || std::isnan(number.imag());
}

/// A comparison with NaN is false, which would pass for convergence.
Term unless_nan_is_compared(const Term& condition, Term status) {
  std::unordered_set<NodePtr> seen;
  for (Terms open{condition}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (term.node()->op != Op::map) continue;
    for (const Term& operand : operands_of(term)) {
      if (!seen.insert(operand.node()).second) continue;
      if (operand.element() == Element::boolean) open.push_back(operand);
      if (!may_be_nan(operand)) continue;
      status = elementwise(Function::where, {elementwise(Function::not_equal, {operand, operand}),
                                             status_term(LoopStatus::not_a_number), status});
    }
  }
  return status;
}

/// The last of `state` counts the iterations.
Term status_of(Terms state, const untyped::LoopCondition& condition, const IterateOptions& options,
               bool can_fail) {
  const Term count = state.back();
  state.pop_back();
  Term within_limit = elementwise(
      Function::where,
      {elementwise(Function::less, {count, constant(Element::i64, options.max_iterations)}),
       status_term(LoopStatus::running),
       status_term(options.stop_at_limit ? LoopStatus::finished : LoopStatus::at_limit)});
  if (!condition) return within_limit;
  const Term holds = condition(state, count);
  const Term status =
      elementwise(Function::where, {holds, within_limit, status_term(LoopStatus::finished)});
  return can_fail ? unless_nan_is_compared(holds, status) : status;
}

Terms trace_body(Terms variables, const untyped::LoopBody& body) {
  const Term count = variables.back();
  variables.pop_back();
  Terms next = body(variables, count);
  for (std::size_t k = 0; k < variables.size(); ++k) {
    if (shape_of(next.at(k)) == shape_of(variables[k])) continue;
    throw ShapeError(
        fmt::format("iterate: part {} of the state starts as {}, but the body gives {}. It must "
                    "keep its shape.",
                    k, described(variables[k]), described(next[k])));
  }
  next.push_back(elementwise(Function::add, {count, constant(Element::i64, 1)}));
  return next;
}

Terms make_loop(Terms start, const untyped::LoopCondition& condition, const untyped::LoopBody& body,
                const IterateOptions& options, bool can_fail) {
  if (options.max_iterations < 0) {
    throw InputError(fmt::format("{}: the number of iterations is {}, but cannot be negative.",
                                 condition ? "iterate" : "repeat", options.max_iterations));
  }
  const int depth = Trace::depth();
  const std::int64_t number = new_loop_number();
  const std::size_t size = start.size();
  start.push_back(constant(Element::i64, 0));

  Trace trace;
  Terms inputs;
  for (const Term& part : start) {
    inputs.push_back(trace.add_placeholder(
        {Op::loop_variable, shape_of(part), {number, std::ssize(inputs)}}, part));
  }
  const Term first_status = status_of(start, condition, options, can_fail);
  const Terms next = trace_body(inputs, body);
  inputs.insert(inputs.end(), start.begin(), start.end());
  inputs.insert(inputs.end(), next.begin(), next.end());
  inputs.insert(inputs.end(), {first_status, status_of(next, condition, options, can_fail)});
  const Term loop = make_term({Op::loop, {}, {number, options.max_iterations, can_fail}}, inputs);
  close_loop(*loop.node(), depth);

  Terms results;
  for (std::size_t k = 0; k < size; ++k) {
    results.push_back(
        make_term({Op::loop_result, shape_of(start[k]), {std::ssize(results)}}, {loop}));
  }
  return results;
}

}  // namespace

Terms iterate_quietly(const Terms& start, const untyped::LoopCondition& condition,
                      const untyped::LoopBody& body, std::int64_t most_iterations) {
  return make_loop(start, condition, body, {most_iterations, true}, false);
}

Terms untyped::iterate(const Terms& start, const LoopCondition& condition, const LoopBody& body,
                       const IterateOptions& options) {
  return make_loop(start, condition, body, options, static_cast<bool>(condition));
}

}  // namespace lazysparse::detail
