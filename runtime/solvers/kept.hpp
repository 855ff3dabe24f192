// What the solvers leave in a context's cache for the next solve.
#pragma once

#include <string_view>

#include "runtime/engine.hpp"
#include "runtime/language/internal_terms.hpp"

namespace lazysparse::detail::solvers {

/// A term's value without its node, which a cache must not hold.
class Kept {
 public:
  explicit Kept(const Term& term) : shape_(shape_of(term)), value_(value_of(term)) {}

  [[nodiscard]] Term term(Engine& engine) const {
    return make_value(engine.shared_from_this(), shape_, value_);
  }
  [[nodiscard]] std::int64_t bytes() const {
    return (value_.values ? value_.values->bytes() : 0) +
           (value_.pattern ? value_.pattern->bytes() : 0);
  }

 private:
  Shape shape_;
  Value value_;
};

[[nodiscard]] inline ArtefactKey key_for(std::string_view what, ArtefactKey sources) {
  sources.recipe.add(what);
  return sources;
}

/// What the cache has under `key`, or else what `make` gives, which is then kept.
template <class Made, class Make>
std::shared_ptr<const Made> find_or_make(Engine& engine, const ArtefactKey& key, const Make& make) {
  const ArtefactCache::Results found = engine.artefacts.find(key);
  if (!found.empty()) return std::static_pointer_cast<const Made>(found.front());
  std::shared_ptr<const Made> made = make();
  engine.artefacts.insert(key, {made});
  return made;
}

}  // namespace lazysparse::detail::solvers
