// Plans that people can read. Explaining runs nothing; profiling runs and measures.
#pragma once

#include <iosfwd>
#include <lazysparse/compile.hpp>
#include <optional>
#include <string>

namespace lazysparse {

namespace detail {
struct Description;
}

struct ExplainOptions {
  /// The device to plan for, which need not be present. Without one: the expression's own. A
  /// profile throws InputError for any other.
  std::optional<Device> target = {};
  /// Adds the graph or the program after each pass of the planner.
  bool passes = false;
  /// Adds the CUDA source of the kernels that are generated, now or once the expression repeats.
  bool kernel_sources = false;
  /// The plan from the third run on, also if the expression has yet to run. Not for a profile.
  bool repeated = false;
};

class LAZYSPARSE_API Explanation {
 public:
  explicit Explanation(std::shared_ptr<const detail::Description> description)
      : description_(std::move(description)) {}
  Explanation(const Explanation&) = default;  // and no move, so that it is never empty
  Explanation& operator=(const Explanation&) & = default;
  ~Explanation() = default;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  /// For Graphviz.
  [[nodiscard]] std::string dot() const;
  /// One page that loads nothing. For its pictures, it reads the patterns of the sparse inputs.
  [[nodiscard]] std::string html() const;
  /// The message of the SolveError that ended a profiled run.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  std::shared_ptr<const detail::Description> description_;
};

LAZYSPARSE_API std::ostream& operator<<(std::ostream& out, const Explanation& explanation);

namespace detail::untyped {
LAZYSPARSE_API Explanation explain(const Terms& terms, const ExplainOptions& options);
LAZYSPARSE_API Explanation explain(TracedFunction& function, const ExplainOptions& options);
LAZYSPARSE_API Explanation profile(const Terms& terms, const ExplainOptions& options);
LAZYSPARSE_API Explanation profile(TracedFunction& function, const Terms& arguments);
}  // namespace detail::untyped

/// The plan of the expression's next run.
template <detail::Expression E>
Explanation explain(const E& expression, const ExplainOptions& options = {}) {
  return detail::untyped::explain({term_of(expression)}, options);
}

/// The one plan that gives all of them, as eval(e1, e2, ...) would run it.
template <detail::Expression... E>
Explanation explain(const std::tuple<E...>& expressions, const ExplainOptions& options = {}) {
  return detail::untyped::explain(detail::to_terms<std::tuple<detail::ExprLike<E>...>>(expressions),
                                  options);
}

/// The plan for the arguments of the latest call, or else for the examples.
template <class Signature>
Explanation explain(const Compiled<Signature>& compiled, const ExplainOptions& options = {}) {
  return detail::untyped::explain(function_of(compiled), options);
}

/// Runs the expression as eval would, and gives its plan with times, true sizes and what solvers
/// did. A SolveError is not thrown: it ends the profile, whose failure() has the message.
template <detail::Expression E>
Explanation profile(const E& expression, const ExplainOptions& options = {}) {
  return detail::untyped::profile({term_of(expression)}, options);
}

template <detail::Expression... E>
Explanation profile(const std::tuple<E...>& expressions, const ExplainOptions& options = {}) {
  return detail::untyped::profile(detail::to_terms<std::tuple<detail::ExprLike<E>...>>(expressions),
                                  options);
}

/// Of the call compiled(arguments...), whose results are dropped.
template <class Result, class... Args>
Explanation profile(const Compiled<Result(Args...)>& compiled,
                    const detail::Passed<Args, Args...>&... arguments) {
  return detail::untyped::profile(function_of(compiled), {term_of(arguments)...});
}

}  // namespace lazysparse
