#include <lazysparse/explain.hpp>
#include <ostream>

#include "runtime/execution/plan_cache.hpp"
#include "runtime/language/explainer.hpp"
#include "runtime/language/flatten.hpp"
#include "runtime/language/traced_function.hpp"

namespace lazysparse {
namespace detail {
namespace {

Description describe_next_run(const Terms& terms, const ExplainOptions& options) {
  Flattened flat = flatten(terms);
  flat.add_loop_outputs();
  const std::shared_ptr<Engine> engine = flat.engine();
  Target target;
  if (options.target && *options.target != engine->target.device) {
    target.device = *options.target;
  } else {
    const EngineLock lock(*engine);
    target = engine->plans->next_target(flat);
  }
  target.repeated |= options.repeated;
  flat.note_copied_views(*engine, target.device);
  Explainer explainer(engine, options);
  return explainer.finish(explainer.foresee(std::move(flat), target));
}

}  // namespace

Explanation untyped::explain(const Terms& terms, const ExplainOptions& options) {
  return Explanation(std::make_shared<const Description>(describe_next_run(terms, options)));
}

Explanation untyped::explain(TracedFunction& function, const ExplainOptions& options) {
  const auto [results, lacks_a_pattern] = function.latest();
  Description description = describe_next_run(results, options);
  if (lacks_a_pattern) {
    description.notes.emplace_back(
        "A sparse argument of the latest call is gone, so this is the plan for a new pattern like "
        "its own.");
  }
  return Explanation(std::make_shared<const Description>(std::move(description)));
}

}  // namespace detail

std::string Explanation::text() const { return detail::as_text(*description_); }

std::string Explanation::json() const { return detail::as_json(*description_); }

std::optional<std::string> Explanation::failure() const {
  return description_->run ? description_->run->failure : std::nullopt;
}

std::ostream& operator<<(std::ostream& out, const Explanation& explanation) {
  return out << explanation.text();
}

}  // namespace lazysparse
