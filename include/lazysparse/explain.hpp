// Plans that people can read. Explaining runs nothing.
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
  /// The device to plan for, which need not be present. Without one: the expression's own.
  std::optional<Device> target = {};
};

class LAZYSPARSE_API Explanation {
 public:
  explicit Explanation(std::shared_ptr<const detail::Description> description)
      : description_(std::move(description)) {}
  Explanation(const Explanation&) = default;  // and no move, so that it is never empty
  Explanation& operator=(const Explanation&) = default;
  ~Explanation() = default;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;

 private:
  std::shared_ptr<const detail::Description> description_;
};

LAZYSPARSE_API std::ostream& operator<<(std::ostream& out, const Explanation& explanation);

namespace detail::untyped {
LAZYSPARSE_API Explanation explain(const Terms& terms, const ExplainOptions& options);
LAZYSPARSE_API Explanation explain(TracedFunction& function, const ExplainOptions& options);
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

}  // namespace lazysparse
