#include "runtime/solvers/multigrid/coarsening.hpp"

#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// The members, and then the strong entries if there is such a pattern.
ArtefactCache::Results choose_aggregates(Engine& engine, const Term& matrix) {
  const Value magnitudes = value_of(magnitude(matrix));
  const Aggregates made =
      engine.backend.sparse->aggregate({*magnitudes.pattern, magnitudes.values->items});
  ++engine.counts.symbolic_runs;
  ArtefactCache::Results patterns{engine.interned.intern(made.members)};
  if (made.strong) patterns.push_back(engine.interned.intern(made.strong));
  return patterns;
}

Term ones_on(Engine& engine, const DatumPtr& kept, Element element) {
  const auto pattern = std::static_pointer_cast<const Pattern>(kept);
  const Shape shape{Rank::sparse, element, pattern->rows, pattern->cols};
  const Term bare = make_value(engine.shared_from_this(), shape, {.pattern = pattern});
  return make_term({Op::with_values, shape}, {bare, constant(element, 1)});
}

}  // namespace

Coarsening coarsening_for(Engine& engine, const Term& matrix, bool afresh) {
  const ArtefactKey key = key_for("aggregates", key_of(matrix, true));
  ArtefactCache::Results patterns = engine.artefacts.find(key);
  const bool is_old = !afresh && !patterns.empty();
  if (!is_old) {
    patterns = choose_aggregates(engine, matrix);
    engine.artefacts.insert(key, patterns);
  }
  Coarsening coarsening{ones_on(engine, patterns[0], matrix.element()), {}, is_old};
  if (patterns.size() > 1) {
    coarsening.filtered = untyped::masked(matrix, ones_on(engine, patterns[1], matrix.element()));
  }
  return coarsening;
}

}  // namespace lazysparse::detail::solvers
